"""Each open table's state, lag and count of hands."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from pipeline.messages import Sight
from pipeline.poker.records import Status
from pipeline.reducer.emit.evidence import format_screen
from pipeline.store.database import StoreError
from pipeline.store.hands import HandStore
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client
from pipeline.tiles import CorruptFrameError
from workers.jobs import ocr_job
from workers.jobs.reduce_job import load_state
from workers.jobs.stages import Stage
from workers.monitor.heartbeats import Process, State, senders

COUNTED = 1000
"""Entries; a longer backlog shows as this many."""
NO_AGENT = "agent silent"
"""In the place of a `Sight`, which only an agent can report."""

_TEACH = (
    " If this lasts, run `railbird teach` on a recording from `railbird capture --record FILE`."
)


class TableStatus(Struct):
    name: str
    title: str | None
    sight: str
    frames: int
    frames_waiting: int
    events_waiting: int
    fields: int
    unreadable_fields: list[str]
    verified: int
    partial: int
    is_replayed: bool
    """A replay runs ahead of the workers on purpose."""
    floats: bool
    """Whether the hub's one `discover` worker reads it."""
    learning: str | None
    """For people, while its profile is being worked out: what is found, and what is awaited."""


def table_statuses(
    client: Client, store: HandStore | None, tables: Sequence[str]
) -> list[TableStatus]:
    sent_by = senders(client, tables)
    return [_status(client, store, table, sent_by.get(table)) for table in tables]


def _status(
    client: Client, store: HandStore | None, table: str, sender: Process | None
) -> TableStatus:
    saved, learning = client.hmget(keys.progress(Stage.OCR, table), ["state", "learning"])
    read = ocr_job.load_state(saved)
    proved = _proved_since(client, store, table)
    reduced = load_state(client.hget(keys.progress(Stage.REDUCE, table), "state"))
    sent, info = read.seq, reduced.info
    sight: str = read.sight
    with suppress(CorruptFrameError):  # the OCR job reports it
        for entry in client.xrevrange(keys.frames(table), count=1):
            last = frames.decode(entry)
            sent, sight = last.seq, last.sight
        for entry in () if info else client.xrange(keys.frames(table), count=1):
            info = key.table if (key := frames.decode(entry).key) else None
    if sender and sender.state is not State.ALIVE and sight is not Sight.CLOSED:
        sight = NO_AGENT
    elif sight is Sight.VISIBLE:  # only the workers know of these two
        sight = Sight.MISMATCH if read.fit.is_mismatch else Sight.VISIBLE
        sight = Sight.MISSED if read.sight is Sight.MISSED else sight
    values = format_screen(reduced.reducer.screen) if keys.floats(table) else read.values
    return TableStatus(
        name=info.name if info else table,
        title=info.title if info else None,
        sight=sight,
        frames=sent,
        frames_waiting=max(0, sent - read.seq),
        events_waiting=Stage.REDUCE.unread(client, table, COUNTED),
        fields=len(values),
        unreadable_fields=sorted(field for field, value in values.items() if value is None),
        verified=reduced.verified + proved,
        partial=max(0, reduced.partial - proved),
        is_replayed=sender is not None and sender.role != "agent",
        floats=keys.floats(table),
        learning=_with_advice(learning.decode()) if learning else None,
    )


def _with_advice(progress: str) -> str:
    advice = _TEACH if "The last hand was not proved" in progress else ""
    return f"Learning this client: {progress.rstrip('.')}.{advice}"


def _proved_since(client: Client, store: HandStore | None, table: str) -> int:
    """How many of its partial hands are verified now, by a correction or a better record."""
    ids = [hand.decode() for hand in client.lrange(keys.partial_hands(table), 0, -1)]
    if store and ids:
        with suppress(StoreError):  # the status names it
            statuses = store.statuses(ids)
            return sum(statuses.get(hand) is Status.VERIFIED for hand in ids)
    return 0
