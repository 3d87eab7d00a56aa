"""Tells a process that is stuck from one that is busy: only the busy one uses the processor."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_STUCK_SECONDS = 5
_LEAST_CPU_SECONDS = 0.05


class Progress:
    def __init__(self) -> None:
        self._due: float | None = None
        self._used: deque[tuple[float, float]] = deque()

    @contextmanager
    def step(self, wait_seconds: float = 0) -> Iterator[None]:
        """Work that has no cause to wait for longer than that."""
        self._due = time.monotonic() + wait_seconds + _STUCK_SECONDS
        try:
            yield
        finally:
            self._due = None

    def steps(self, items: Iterable[T], wait_seconds: float) -> Iterator[T]:
        """A step for each item: its handling, and the wait for the next."""
        with self.step(wait_seconds):
            for item in items:
                self._due = time.monotonic() + wait_seconds + _STUCK_SECONDS
                yield item

    def has_stopped(self) -> bool:
        """Ask regularly, from one other thread."""
        now, used, due = time.monotonic(), time.process_time() - time.thread_time(), self._due
        self._used.append((now, used))
        while len(self._used) > 1 and self._used[1][0] <= now - _STUCK_SECONDS:
            self._used.popleft()
        return due is not None and now > due and used - self._used[0][1] < _LEAST_CPU_SECONDS


progress = Progress()
