"""Finds and follows the tables that are known by their seats, or are not known at all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glyphs.discover.profiles import pose_among
from glyphs.discover.tables import TableArea, find_areas
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.locate.placement import Placement
from glyphs.locate.pose import Pose
from glyphs.profile.layout import FloatingLayout
from glyphs.profile.spec import UNKNOWN, Profile, is_inferred
from pipeline.capture.shot import Shot, Window
from pipeline.capture.steady import SteadyPicture

_GRID = 12
_ALIKE, _SAME, _EDGE = 32, 12, 16  # levels
_MOSTLY, _SOME = 0.5, 0.3
_LARGEST = 2_500_000  # pixels; a larger table is sent at half its size, or a third
_OVERHANG = 0.03


class SeenTable(NamedTuple):
    placement: Placement
    plates: Box
    """On the screen."""


def find_floating(shot: Shot, within: Box, profiles: Sequence[Profile]) -> Iterator[SeenTable]:
    """Tables that no profile fits are `UNKNOWN`. None reaches beyond `within`."""
    for area in find_areas(np.ascontiguousarray(shot.rgb[within.slices])):
        plates = Box.around(plate.box for plate in area.plates).moved(within.x, within.y)
        known = (_placed(profile, area, within) for profile in sorted(profiles, key=is_inferred))
        if placement := next(filter(None, known), area.has_cards and _unknown(area, within)):
            yield SeenTable(placement, plates)


def _placed(profile: Profile, area: TableArea, within: Box) -> Placement | None:
    layout, pose = profile.spec.layout, pose_among(profile, area.plates)
    if not (pose and isinstance(layout, FloatingLayout)):
        return None
    # A plate that shifts by some pixels must not take the picture over the window's edge.
    across, down = (
        min(pose.across, within.width / layout.size[0]),
        min(pose.down, within.height / layout.size[1]),
    )
    width, height = across * layout.size[0], down * layout.size[1]
    x = min(max(pose.x, 0), within.width - width)
    y = min(max(pose.y, 0), within.height - height)
    moved = (
        abs(x - pose.x) / width,
        abs(y - pose.y) / height,
        1 - across / pose.across,
        1 - down / pose.down,
    )
    if max(moved) > _OVERHANG:
        return None
    pose = pose._replace(across=across, down=down)
    pose = pose._replace(x=within.x + max(0, int(x)), y=within.y + max(0, int(y)))
    return Placement(profile, pose, layout.size, layout.anchors)


def _unknown(area: TableArea, within: Box) -> Placement:
    box, step = area.box.moved(within.x, within.y), int((area.box.area / _LARGEST) ** 0.5) + 1
    size = box.width // step, box.height // step
    return Placement(UNKNOWN, Pose(box.x, box.y, step, step), size, ((0, 0),))


class FloatingRegion:
    """Such a table has no scenery, so it is in place while it looks as it did when found."""

    correction = None
    is_uncovered, is_partly_there, is_roughly_there = True, False, False

    def __init__(self, placement: Placement, shot: Shot, window: Window | None) -> None:
        self.placement, self._window = placement, window
        self.window_box = window.box if window else None
        self._steady = SteadyPicture(placement.pose, placement.size)
        self.bgrx = self._steady.update(shot.bgrx)
        self.may_have_changed = self.is_in_place = self._is_alike = True
        self._found = _samples(self.bgrx)
        self._edges = np.abs(self._found - np.roll(self._found, 1, axis=1)).max(axis=2) > _EDGE

    def update(self, shot: Shot) -> None:
        self.may_have_changed = shot.may_have_changed(self.placement.box)
        if self.may_have_changed:
            self.bgrx = self._steady.update(shot.bgrx)
            errors = np.abs(_samples(self.bgrx) - self._found).max(axis=2)
            keeps_edges = (errors[self._edges] <= _SAME).sum() >= _SOME * self._edges.sum()
            self._is_alike = bool((errors <= _ALIKE).mean() >= _MOSTLY and keeps_edges)
        # Under another title, a browser shows another tab.
        is_same_window = self._window is None or any(
            w[:3] == self._window[:3] for w in shot.windows or ()
        )
        is_in_view = bounds(shot.bgrx).contains(self.placement.box)
        self.is_in_place = self._is_alike and is_same_window and is_in_view

    def covers(self) -> list[Box]:
        return []

    def name_ink(self) -> np.ndarray:
        return np.zeros(1, bool)


def _samples(bgrx: Pixels) -> np.ndarray:
    return bgrx[::_GRID, ::_GRID, :3].astype(np.int16)
