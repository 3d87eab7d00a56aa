"""Decides when a screen is worth searching for tables, since a search costs many frames' work."""

from collections.abc import Sequence

import numpy as np

from glyphs.geometry import Box
from pipeline.capture.shot import Shot

_GRID = 16
_GRAIN = 8  # levels by which video noise may change a point
_STIR = 40  # changed grid points that may be a table opening; a blinking cursor changes fewer
_SMALLEST_TABLE = 13  # grid points each way
_KEEN_FOR_MS = 1500  # a window that has just opened may not have drawn its table yet
_IDLE_MS = 2000
_SETTLED_MS = 20_000  # while every table is in its place
_BURST = 40  # searches in a row, after which a screen that never rests gets only
_SEARCHES_A_SECOND = 2


class SearchPacer:
    def __init__(self) -> None:
        self._searched: np.ndarray | None = None
        self._settled: list[Box] = []
        self._searched_ms = self._keen_until_ms = 0
        self._allowance = float(_BURST)

    def is_due(self, shot: Shot, settled: Sequence[Box], any_astray: bool) -> bool:
        """`settled` are the tables that are in place. True counts as a search."""
        now, before = shot.time_ms, self._searched
        samples = shot.bgrx[::_GRID, ::_GRID, 1].astype(np.int16)
        freed = any(box not in settled for box in self._settled)
        self._settled = list(settled)
        if before is None or before.shape != samples.shape or freed:
            stirred = True
        else:
            changed = np.abs(samples - before) > _GRAIN
            for box in settled:
                changed[Box(*(side // _GRID for side in box)).grown(1).slices] = False
            stirred = _is_table_sized(changed)
        if stirred:
            self._keen_until_ms = now + _KEEN_FOR_MS
        allowance = self._allowance + _SEARCHES_A_SECOND * max(0, now - self._searched_ms) / 1000
        rest_ms = _SETTLED_MS if settled and not any_astray else _IDLE_MS
        if allowance < 1 or (now > self._keen_until_ms and now - self._searched_ms < rest_ms):
            return False
        self._searched, self._searched_ms = samples, now
        self._allowance = min(_BURST, allowance) - 1
        return True


def _is_table_sized(changed: np.ndarray) -> bool:
    ys, xs = np.nonzero(changed)
    return len(xs) >= _STIR and int(min(np.ptp(xs), np.ptp(ys))) >= _SMALLEST_TABLE
