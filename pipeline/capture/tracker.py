"""Follows tables from shot to shot as they open, move, hide and close."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from glyphs.finding.placement import Placement
from glyphs.geometry import Box, Pixels
from glyphs.locate import locator, search
from glyphs.profile import Profile
from pipeline.capture.pacing import SearchPacer
from pipeline.capture.shot import Shot, Window, as_rgb
from pipeline.capture.steady import SteadyPicture
from pipeline.streams.messages import Sight

_NAMES_EVERY_MS = 2000
_FORGET_AFTER_MS = 30_000  # for a table that vanished, where no window list tells why
_LISTED_WITHIN_MS = 1000
_SAME_NAMES = 0.7
_FAINTEST_NAME = 30  # levels from the background
_SAME_PLACE = 2  # pixels


class View:
    """A place on the screen at which a table was found, and what it shows now."""

    def __init__(self, placement: Placement, shot: Shot) -> None:
        self.placement = placement
        self._steady = SteadyPicture(placement.pose, placement.size)
        self.bgrx = self._steady.update(shot.bgrx)
        """At the profile's own scale."""
        self.lookout = locator(placement.profile).lookout(placement, self.rgb)

    @property
    def rgb(self) -> Pixels:
        return as_rgb(self.bgrx)

    def update(self, shot: Shot) -> None:
        self.bgrx = self._steady.update(shot.bgrx)

    def name_ink(self) -> np.ndarray:
        masks = [np.zeros(1, bool)]
        for name, (anchor, spec) in self.placement.profile.fields().items():
            if name.endswith(".name"):
                green = self.bgrx[spec.box.moved(*self.placement.anchors[anchor]).slices][..., 1]
                ink = np.abs(green - np.median(green)).ravel() if green.size else np.zeros(1)
                masks.append(ink > max(_FAINTEST_NAME, 0.65 * ink.max()))
        return np.concatenate(masks)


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
        astray = [t for t in self._tables if not t.view.lookout.is_in_place(t.view.rgb)]
        settled = [table.placement.box for table in self._tables if table not in astray]
        if self._pacer.is_due(shot, settled, bool(astray)):
            found = search(shot.image, self._profiles, settled)
            for placement in sorted(found, key=lambda placement: placement.box):
                self._adopt(View(placement, shot), shot, astray)
        for table in self._tables:
            table.sight = self._sight(table, shot, in_place=table not in astray)
            if table.sight is Sight.VISIBLE and shot.time_ms - table.seen_ms >= _NAMES_EVERY_MS:
                table.seen_ms, table.names = shot.time_ms, table.view.name_ink()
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
        elif view.lookout.is_uncovered(view.rgb):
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
        lookout, picture = table.view.lookout, table.view.rgb
        if not in_place:
            return Sight.COVERED if lookout.is_partly_there(picture) else Sight.LOST
        return Sight.VISIBLE if lookout.is_uncovered(picture) else Sight.COVERED


def _owner(box: Box, windows: Sequence[Window]) -> Window | None:
    inner = box.grown(-_SAME_PLACE)
    return next((w for w in reversed(windows) if not w.minimised and w.box.contains(inner)), None)


def _is_same_place(one: Box, other: Box) -> bool:
    return bool(np.abs(np.subtract(one.corners, other.corners)).max() <= _SAME_PLACE)


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return int((one & other).sum()) / max(1, min(int(one.sum()), int(other.sum())))
