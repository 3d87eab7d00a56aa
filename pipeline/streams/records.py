"""The stream of records that subscribers and the analytics stage read."""

from pipeline.poker.records import Record, from_json, to_json
from pipeline.streams import keys
from pipeline.streams.connection import Client, Entry
from pipeline.streams.lease import START, Command

KEPT_RECORDS = 200_000
"""Stored records stay this long for subscribers who are away: about 10,000 hands."""

_WAIT_MS = 1000
_PAGE = 500


def append(record: Record, table: str) -> Command:
    return ("XADD", keys.HANDS, "*", "kind", record.kind, "stream", table, "json", to_json(record))


def decode(entry: Entry) -> Record:
    return from_json(entry[1][b"json"])


def latest(client: Client) -> bytes:
    entries = client.xrevrange(keys.HANDS, count=1)
    return bytes(entries[0][0]) if entries else START


def read_after(client: Client, cursor: bytes, wait: bool) -> list[Entry]:
    reply = client.xread({keys.HANDS: cursor}, count=_PAGE, block=_WAIT_MS if wait else None)
    return list(reply[0][1]) if reply else []
