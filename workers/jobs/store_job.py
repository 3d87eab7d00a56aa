"""Drains finished hands into the hub's store."""

import threading
from contextlib import suppress

import msgspec
import structlog
from redis import RedisError

from pipeline.poker.records import Hand
from pipeline.store.database import StoreError
from pipeline.store.hands import HandStore
from pipeline.store.rows import derive_record
from pipeline.streams import keys
from pipeline.streams.connection import Client, Command, Entry, even_if_full
from pipeline.streams.lease import LeaseLostError
from workers.jobs.hub_store import hub_store
from workers.jobs.stages import Stage

log = structlog.get_logger()

_PAGE = 200
_WAIT_SECONDS = 0.25
_PROGRESS = keys.progress(Stage.ANALYTICS, keys.EVERY_TABLE)

_busy = threading.Lock()


class _HandName(msgspec.Struct):
    """As much as may be readable of a record that cannot be stored."""

    id: str = ""
    table: str = ""
    hand_id: str | None = None


def store_hands_aside(client: Client) -> None:
    """A store that hangs holds up only a thread, and not the tables that this worker reads."""

    def run() -> None:
        try:
            with suppress(LeaseLostError, RedisError):
                store_hands(client)
        finally:
            _busy.release()

    if _busy.acquire(blocking=False):
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join(_WAIT_SECONDS)


def store_hands(client: Client) -> None:
    try:
        with Stage.ANALYTICS.lease(client, _PAGE) as lease:
            if (store := hub_store(client)) is None:
                return  # the dispatcher will wake another worker
            for entries in lease.pages():
                # The store ignores a repeat, so writing before the cursor moves is safe.
                commands = [c for entry in entries for c in _store(client, store, entry)]
                lease.commit({"error": ""}, commands)
    except (LeaseLostError, RedisError):
        raise
    except Exception as error:  # the hands wait in the stream
        is_expected = isinstance(error, StoreError)
        cause = str(error) if is_expected else repr(error)
        if cause != storing_error(client):
            log.error("hands cannot be stored", cause=cause, exc_info=not is_expected)
            even_if_full(client, ("HSET", _PROGRESS, "error", cause))


def storing_error(client: Client) -> str:
    """Why the last attempt failed, if it did."""
    return bytes(client.hget(_PROGRESS, "error") or b"").decode()


def _store(client: Client, store: HandStore, entry: Entry) -> list[Command]:
    if entry[1].get(b"kind") != Hand.kind.encode():
        return []
    record = entry[1].get(b"json", b"")
    derived = derive_record(record.decode(errors="backslashreplace"))
    label = _HandName()
    with suppress(ValueError, RecursionError):
        label = msgspec.json.decode(record, type=_HandName)
    (outcome,) = store.add_derived([derived], client.get(keys.evidence(label.id)))
    if isinstance(outcome, str):
        log.error("hand set aside", table=label.table, hand=label.hand_id, cause=outcome)
    else:
        log.debug("hand stored" if outcome else "hand known", table=label.table, hand=label.hand_id)
    return [("DEL", keys.evidence(label.id))]
