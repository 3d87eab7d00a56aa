"""Drains finished hands into the hub's store."""

import msgspec
import structlog
from redis import RedisError

from pipeline.poker.records import Hand
from pipeline.store.database import StoreError
from pipeline.store.hands import HandStore
from pipeline.streams import keys, records
from pipeline.streams.connection import Client, Entry
from pipeline.streams.lease import Command, Lease, LeaseLostError
from workers.hub_store import hub_store
from workers.stages import Stage, pages

log = structlog.get_logger()

_PAGE = 200


def store_hands(client: Client) -> None:
    if (store := hub_store(client)) is None:
        return  # the dispatcher will wake another worker
    lease = Lease(client, Stage.ANALYTICS, keys.EVERY_TABLE, keys.HANDS)
    try:
        for entries in pages(lease, _PAGE):
            # The store ignores a repeat, so writing before the cursor moves is safe.
            commands = [command for entry in entries for command in _store(client, store, entry)]
            if len(entries) < _PAGE:
                commands.append(("XTRIM", keys.HANDS, "MAXLEN", "~", records.KEPT_RECORDS))
            lease.commit(entries[-1][0], {"error": ""}, commands)
    except (LeaseLostError, RedisError):
        raise
    except Exception as error:
        # The hands wait in the stream. Letting the lease run out spaces the retries.
        expected = isinstance(error, StoreError)
        log.error("hands cannot be stored", cause=str(error), exc_info=not expected)
        lease.commit(lease.cursor, {"error": str(error) if expected else repr(error)})
    else:
        lease.release()


def _store(client: Client, store: HandStore, entry: Entry) -> list[Command]:
    if entry[1].get(b"kind") != Hand.kind.encode():
        return []
    try:
        hand = msgspec.json.decode(entry[1][b"json"], type=Hand)
    except (KeyError, msgspec.DecodeError) as error:
        log.error("record skipped", entry=entry[0].decode(), cause=str(error))
        return []
    is_new = store.add(hand, client.get(keys.evidence(hand.id)))
    log.debug("hand stored" if is_new else "hand known", table=hand.table, hand=hand.hand_id)
    return [("DEL", keys.evidence(hand.id))]
