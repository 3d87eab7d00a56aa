"""Decides when a screen is worth searching for tables, since a search costs many frames' work."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Box
from pipeline.capture.shot import Shot, Window

_GRID = 16
_GRAIN = 8  # levels by which video noise may change a point
_STIR = 40  # changed grid points that may be a table opening; a blinking cursor changes fewer
_SMALLEST_TABLE = 13  # grid points each way
_KEEN_FOR_MS = 1500  # a window that has just opened may not have drawn its table yet
_KEEN_BUT_STILL_MS = 500
_IDLE_MS = 2000
_SETTLED_MS = 20_000  # while every table is in its place; it doubles while nothing stirs
_STILL_MS = 120_000  # for a change that the grid does not show
_BURST = 40  # searches in a row, after which a screen that never rests gets only
_SEARCHES_A_SECOND = 2

_WindowsAbove = dict[tuple[int, Box], set[Box]]
"""For each window that may hold a table not yet found, the windows that lie over it."""


class _Change(IntEnum):
    """Of the screen outside its tables, since the last search."""

    NONE = 0
    """Or only where it has changed before with no table coming of it: a clock, a chat."""
    SLIGHT = 1
    STIRRING = 2


class SearchPacer:
    def __init__(self) -> None:
        self._searched = np.zeros((0, 0), np.int16)
        self._changed = self._restless = np.zeros((0, 0), bool)
        self._settled: list[Box] = []
        self._covers: _WindowsAbove = {}
        self._change = _Change.NONE
        self._searched_ms = self._keen_until_ms = 0
        self._settled_ms = _SETTLED_MS
        self._allowance = float(_BURST)

    def is_due(self, shot: Shot, settled: Sequence[Box], any_displaced: bool) -> bool:
        """`settled` are the areas of the tables that are in place. True counts as a search."""
        now = shot.time_ms
        self._change = max(self._change, self._notice(shot, settled, any_displaced))
        if self._change is _Change.STIRRING:
            self._keen_until_ms = now + _KEEN_FOR_MS
        if now <= self._keen_until_ms:
            rest_ms = 0 if self._change else _KEEN_BUT_STILL_MS
        elif not self._change:
            rest_ms = _STILL_MS
        else:
            rest_ms = self._settled_ms if settled and not any_displaced else _IDLE_MS
        rested_ms = max(0, now - self._searched_ms)
        allowance = self._allowance + _SEARCHES_A_SECOND * rested_ms / 1000
        if allowance < 1 or rested_ms < rest_ms:
            return False
        self._searched, self._searched_ms, self._change = _samples(shot), now, _Change.NONE
        if now <= self._keen_until_ms:
            self._changed = self._restless = np.zeros(self._searched.shape, bool)
            self._settled_ms = _SETTLED_MS
        elif rest_ms == self._settled_ms:
            self._settled_ms = min(2 * rest_ms, _STILL_MS)
        self._restless = self._restless | self._changed
        self._allowance = min(_BURST, allowance) - 1
        return True

    def _notice(self, shot: Shot, settled: Sequence[Box], any_displaced: bool) -> _Change:
        before, self._covers = self._covers, _covers(shot.windows or (), settled)
        has_left = any(area not in settled for area in self._settled)
        self._settled = list(settled)
        if has_left or shot.wants_search or _shows_more(before, self._covers):
            return _Change.STIRRING
        if shot.changed is not None and self._searched.size:
            outside = (b for b in shot.changed if not any(area.contains(b) for area in settled))
            if not any(outside):
                return _Change.NONE
        if (samples := _samples(shot)).shape != self._searched.shape:
            return _Change.STIRRING
        changed = self._changed = np.abs(samples - self._searched) > _GRAIN
        for box in settled:
            changed[Box(*(side // _GRID for side in box)).grown(1).slices] = False
        if _is_table_sized(changed):
            return _Change.STIRRING
        is_news = (changed if any_displaced else changed & ~self._restless).any()
        return _Change.SLIGHT if is_news else _Change.NONE


def _covers(windows: Sequence[Window], settled: Sequence[Box]) -> _WindowsAbove:
    shown = [window for window in windows if not (window.minimised or window.is_popup)]
    return {
        (window.id, window.box): {w.box for w in shown[place + 1 :] if w.box.overlaps(window.box)}
        for place, window in enumerate(shown)
        if window.box not in settled
    }


def _shows_more(before: _WindowsAbove, now: _WindowsAbove) -> bool:
    """A player of several tables raises a window with every click, which mostly bares nothing."""
    return any(key not in before or before[key] - above for key, above in now.items())


def _samples(shot: Shot) -> NDArray[np.int16]:
    return shot.bgrx[::_GRID, ::_GRID, 1].astype(np.int16)


def _is_table_sized(changed: np.ndarray) -> bool:
    if np.count_nonzero(changed) < _STIR:
        return False
    ys, xs = np.nonzero(changed)
    return int(min(np.ptp(xs), np.ptp(ys))) >= _SMALLEST_TABLE
