"""Follows tables from shot to shot as they open, move, hide and close."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from glyphs.image.geometry import Box
from glyphs.locate.placement import Placement
from glyphs.locate.tables import search
from glyphs.profile.spec import Profile
from pipeline.capture.pacing import SearchPacer
from pipeline.capture.shot import Shot, Window
from pipeline.capture.view import View
from pipeline.messages import Sight

_NAMES_EVERY_MS = 2000
_FORGET_AFTER_MS = 30_000  # for a table that vanished, where no window list tells why
_LISTED_WITHIN_MS = 1000
_SAME_NAMES = 0.7
_SAME_PLACE = 2  # pixels


@dataclass(eq=False)
class Table:
    number: int
    view: View
    window: Window | None
    seen_ms: int
    names: np.ndarray
    """Where the ink of the players' names was, to know the table again without a window id."""
    sight: Sight = Sight.VISIBLE

    @property
    def placement(self) -> Placement:
        return self.view.placement

    @property
    def ground(self) -> Box:
        """Where no other table is to be expected: its window, unless that has room for two."""
        box = self.placement.box
        return self.window.box if self.window and 2 * box.area > self.window.box.area else box


class Tracker:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles
        self._tables: list[Table] = []
        self._numbers = count(1)
        self._pacer = SearchPacer()
        self._ownerless_ms: int | None = None

    def update(self, shot: Shot) -> list[Table]:
        """Every table as it now stands. A closed one is listed this once more."""
        for table in self._tables:
            table.view.update(shot)
        astray = [table for table in self._tables if not table.view.is_in_place]
        settled = [table for table in self._tables if table.view.is_in_place]
        if self._pacer.is_due(shot, [table.ground for table in settled], bool(astray)):
            found = search(shot.image, self._profiles, [table.placement.box for table in settled])
            for placement in sorted(found, key=lambda placement: placement.box):
                self._adopt(View(placement, shot), shot, astray)
        for table in self._tables:
            table.sight = self._sight(table, shot, in_place=table not in astray)
            if table.sight is Sight.VISIBLE and shot.time_ms - table.seen_ms >= _NAMES_EVERY_MS:
                table.seen_ms = shot.time_ms
                if not table.window:
                    table.names = table.view.name_ink()
        tables = self._tables
        self._tables = [table for table in tables if table.sight is not Sight.CLOSED]
        return tables

    def _adopt(self, view: View, shot: Shot, astray: list[Table]) -> None:
        """Give a view to the table that moved there, or to a new one."""
        box, names = view.placement.box, view.name_ink()
        window = _owner(box, shot.windows or ())
        if shot.windows and not window:
            # The list may lag behind a window that has just opened or moved.
            self._ownerless_ms = self._ownerless_ms or shot.time_ms
            if shot.time_ms - self._ownerless_ms < _LISTED_WITHIN_MS:
                return
        self._ownerless_ms = None
        kin = [table for table in astray if table.placement.profile is view.placement.profile]
        if window:
            same = [table for table in kin if table.window and table.window.id == window.id]
        else:
            same = [table for table in kin if _overlap(table.names, names) >= _SAME_NAMES]
            same.sort(key=lambda table: -_overlap(table.names, names))
            same = same or [table for table in kin if _is_same_place(table.placement.box, box)]
        if same:
            astray.remove(same[0])
            same[0].view = view
        elif view.is_uncovered:
            self._tables.append(Table(next(self._numbers), view, window, shot.time_ms, names))

    def _sight(self, table: Table, shot: Shot, in_place: bool) -> Sight:
        if table.window and shot.windows is not None:
            ids = [window.id for window in shot.windows]
            if table.window.id not in ids:
                return Sight.CLOSED
            table.window, *above = shot.windows[ids.index(table.window.id) :]
            if table.window.minimised:
                return Sight.MINIMISED
            inner = table.placement.box.grown(-_SAME_PLACE)
            if any(not w.minimised and w.box.overlaps(inner) for w in above):
                return Sight.COVERED
        elif not in_place and shot.time_ms - table.seen_ms > _FORGET_AFTER_MS:
            return Sight.CLOSED
        if not in_place:
            return Sight.COVERED if table.view.is_partly_there else Sight.LOST
        return Sight.VISIBLE if table.view.is_uncovered else Sight.COVERED


def _owner(box: Box, windows: Sequence[Window]) -> Window | None:
    inner = box.grown(-_SAME_PLACE)
    return next((w for w in reversed(windows) if not w.minimised and w.box.contains(inner)), None)


def _is_same_place(one: Box, other: Box) -> bool:
    return bool(np.abs(np.subtract(one.corners, other.corners)).max() <= _SAME_PLACE)


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return int((one & other).sum()) / max(1, min(int(one.sum()), int(other.sum())))
