"""Follows tables from shot to shot as they open, move, hide and close."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import structlog

from glyphs.geometry import Box, Pixels
from glyphs.layout import SpreadLayout
from glyphs.locate import Lookout, Placement, locator
from glyphs.profile import Profile
from pipeline.capture.shot import Shot, Window
from pipeline.streams.messages import Sight

log = structlog.get_logger()

_SEARCH_EVERY_MS = 2000
_KEEN_FOR_MS = 1500  # a window that has just opened may not have drawn its table yet
_GRID = 16
_STIR = 100  # changed grid points that may be a table opening; a blinking cursor changes fewer
_FORGET_AFTER_MS = 30_000  # for a table that vanished, where no window list tells why
_SAME_NAMES = 0.7
_NAME_INK = 60


@dataclass(eq=False)
class Table:
    number: int
    lookout: Lookout
    window: Window | None
    seen_ms: int
    names: np.ndarray
    """Where the ink of the players' names was, to know the table again without a window id."""
    sight: Sight = Sight.VISIBLE

    @property
    def placement(self) -> Placement:
        return self.lookout.placement


class Tracker:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._locators = [locator(p) for p in profiles if isinstance(p.spec.layout, SpreadLayout)]
        self._tables: list[Table] = []
        self._numbers = count(1)
        self._samples: Pixels | None = None
        self._searched_ms = self._keen_until_ms = 0
        self._cut_off = 0

    def update(self, shot: Shot) -> list[Table]:
        """Every table as it now stands. A closed one is listed this once more."""
        screen = shot.rgb
        astray = [table for table in self._tables if not table.lookout.is_in_place(screen)]
        if self._should_search(shot, astray):
            self._searched_ms = shot.time_ms
            for placement in self._search(screen, [t for t in self._tables if t not in astray]):
                self._adopt(placement, shot, astray)
        for table in self._tables:
            table.sight = self._sight(table, shot, in_place=table not in astray)
            if table.sight is Sight.VISIBLE and shot.time_ms - table.seen_ms >= _SEARCH_EVERY_MS:
                table.seen_ms, table.names = shot.time_ms, _name_ink(table.placement, screen)
        tables = self._tables
        self._tables = [table for table in tables if table.sight is not Sight.CLOSED]
        return tables

    def _should_search(self, shot: Shot, astray: list[Table]) -> bool:
        samples = shot.bgrx[::_GRID, ::_GRID, 1].copy()
        for table in self._tables:
            if table not in astray:
                samples[Box(*(side // _GRID for side in table.placement.box)).grown(1).slices] = 0
        before, self._samples = self._samples, samples
        if before is None or before.shape != samples.shape or (before != samples).sum() >= _STIR:
            self._keen_until_ms = shot.time_ms + _KEEN_FOR_MS
        return (
            shot.time_ms <= self._keen_until_ms
            or shot.time_ms - self._searched_ms >= _SEARCH_EVERY_MS
        )

    def _search(self, screen: Pixels, settled: list[Table]) -> list[Placement]:
        found = [
            finder.place(screen, centre)
            for finder in self._locators
            for centre in finder.landmark.find(screen)
            if not any(table.placement.box.contains(Box(*centre, 1, 1)) for table in settled)
        ]
        before, self._cut_off = self._cut_off, found.count(None)
        if self._cut_off > before:
            log.debug("a table is in view, but not all of its seats")
        return [placement for placement in found if placement]

    def _adopt(self, placement: Placement, shot: Shot, astray: list[Table]) -> None:
        """Give a placement to the table that moved there, or to a new one."""
        window = _owner(placement.box, shot.windows or ())
        names = _name_ink(placement, shot.rgb)
        kin = [table for table in astray if table.placement.profile is placement.profile]
        if window:
            same = [table for table in kin if table.window and table.window.id == window.id]
        else:
            same = [table for table in kin if _overlap(table.names, names) >= _SAME_NAMES]
            same = same or [table for table in kin if table.placement == placement]
        if same:
            astray.remove(same[0])
            same[0].lookout = Lookout(placement)
        elif (lookout := Lookout(placement)).is_uncovered(shot.rgb):
            self._tables.append(Table(next(self._numbers), lookout, window, shot.time_ms, names))

    def _sight(self, table: Table, shot: Shot, in_place: bool) -> Sight:
        if table.window and shot.windows is not None:
            ids = [window.id for window in shot.windows]
            if table.window.id not in ids:
                return Sight.CLOSED
            table.window, *above = shot.windows[ids.index(table.window.id) :]
            if table.window.minimised:
                return Sight.MINIMISED
            if any(not w.minimised and w.box.overlaps(table.placement.box) for w in above):
                return Sight.COVERED
        elif not in_place and shot.time_ms - table.seen_ms > _FORGET_AFTER_MS:
            return Sight.CLOSED
        if not in_place:
            return Sight.COVERED if table.lookout.is_partly_there(shot.rgb) else Sight.LOST
        return Sight.VISIBLE if table.lookout.is_uncovered(shot.rgb) else Sight.COVERED


def _owner(box: Box, windows: Sequence[Window]) -> Window | None:
    return next((w for w in reversed(windows) if not w.minimised and w.box.contains(box)), None)


def _name_ink(placement: Placement, screen: Pixels) -> np.ndarray:
    picture = screen[placement.box.slices]
    masks = [np.zeros(1, bool)]
    for anchor, spec in placement.profile.fields().values():
        if spec.kind == "text" and spec.ink:
            crop = picture[spec.box.moved(*placement.anchors[anchor]).slices].astype(np.int16)
            masks.append((np.abs(crop - spec.ink).max(axis=2) < _NAME_INK).ravel())
    return np.concatenate(masks)


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return int((one & other).sum()) / max(1, min(int(one.sum()), int(other.sum())))
