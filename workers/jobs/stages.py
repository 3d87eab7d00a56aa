"""The stages that run as rq jobs. Each has a queue of its own name."""

from enum import StrEnum

from pipeline.streams import keys
from pipeline.streams.connection import START, Client
from pipeline.streams.lease import Lease

_UNREAD = """#!lua flags=no-writes
local cursor = redis.call('HGET', KEYS[1], 'cursor') or '0-0'
return #redis.call('XRANGE', KEYS[2], '(' .. cursor, '+', 'COUNT', ARGV[1])
"""


class Stage(StrEnum):
    """In the order in which workers serve them: what is furthest along goes first."""

    ANALYTICS = "analytics"
    REDUCE = "reduce"
    OCR = "ocr"
    LEARN = "learn"
    """It has a worker to itself, on the hub, so that no table waits for it."""

    @property
    def is_by_table(self) -> bool:
        return self in (Stage.OCR, Stage.REDUCE)

    def source(self, table: str) -> str:
        if self is Stage.ANALYTICS:
            return keys.HANDS
        if self is Stage.LEARN:
            return keys.TRAINING_BATCHES
        return keys.frames(table) if self is Stage.OCR else keys.fields(table)

    def lease(self, client: Client, page: int, table: str = keys.EVERY_TABLE) -> Lease:
        return Lease(client, self, table, self.source(table), page)

    def cursor(self, client: Client, table: str = keys.EVERY_TABLE) -> bytes:
        return bytes(client.hget(keys.progress(self, table), "cursor") or START)

    def unread(self, client: Client, table: str, most: int) -> int:
        names = [keys.progress(self, table), self.source(table)]
        return int(client.register_script(_UNREAD)(names, [most]))
