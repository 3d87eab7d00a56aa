"""The stages that run as rq jobs. Each has a queue of its own name."""

import time
from collections.abc import Iterator
from enum import StrEnum

from pipeline.streams import keys
from pipeline.streams.connection import Entry
from pipeline.streams.lease import Lease

SLICE_SECONDS = 0.25


class Stage(StrEnum):
    """In the order in which workers serve them: what is furthest along goes first."""

    ANALYTICS = "analytics"
    REDUCE = "reduce"
    OCR = "ocr"
    LEARN = "learn"
    """It has a worker to itself, on the hub, so that no table waits for it."""

    def source(self, table: str) -> str:
        if self is Stage.ANALYTICS:
            return keys.HANDS
        if self is Stage.LEARN:
            return keys.LESSONS
        return keys.frames(table) if self is Stage.OCR else keys.fields(table)


def pages(lease: Lease, size: int) -> Iterator[list[Entry]]:
    """Entries to work on and commit, until none is left or other tables should have their turn."""
    deadline = time.monotonic() + SLICE_SECONDS
    while entries := lease.read(size):
        yield entries
        if len(entries) < size or time.monotonic() > deadline:
            return
