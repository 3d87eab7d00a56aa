"""Counts the frames that were lost on the way, or set aside as unreadable."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from pipeline.streams import frames, keys
from pipeline.streams.connection import START, Client, Command, Entry, entry_order

_LOST, _SET_ASIDE = b"frames_lost", b"frames_set_aside"
_KEPT = 20
_KEPT_BYTES = 1_000_000  # of each
_LONGEST_CAUSE = 500


class SetAside(Struct):
    time_ms: int
    stream: str
    frame: int
    cause: str


class Losses(Struct):
    """Since Redis began."""

    frames_lost: int
    frames_set_aside: int
    last_set_aside: SetAside | None


def count_gaps(cursor: bytes, entries: Sequence[Entry]) -> list[Command]:
    ids = [entry_id for entry_id, fields in entries if frames.CLOSED not in fields]
    numbers = [entry_order(entry_id)[0] for entry_id in (cursor, *ids) if entry_id != START]
    lost = sum(max(0, after - before - 1) for before, after in pairwise(numbers))
    return [("HINCRBY", keys.METERS, _LOST, min(lost, 10**9))] if lost else []


def set_aside(table: str, entry: Entry, cause: str) -> list[Command]:
    facts = ("stream", table, "seq", entry_order(entry[0])[0], "cause", cause[:_LONGEST_CAUSE])
    payload = entry[1].get(b"frame", b"")[:_KEPT_BYTES]
    return [
        ("XADD", keys.SET_ASIDE, "MAXLEN", _KEPT, "*", *facts, "frame", payload),
        ("HINCRBY", keys.METERS, _SET_ASIDE, 1),
    ]


def losses(client: Client) -> Losses:
    lost, aside = (int(count or 0) for count in client.hmget(keys.METERS, _LOST, _SET_ASIDE))
    last = None
    for entry_id, entry in client.xrevrange(keys.SET_ASIDE, count=1):
        stream, cause = entry[b"stream"].decode(), entry[b"cause"].decode()
        last = SetAside(entry_order(entry_id)[0], stream, int(entry[b"seq"]), cause)
    return Losses(lost, aside, last)
