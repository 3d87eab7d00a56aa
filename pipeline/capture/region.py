"""A place on the screen at which a table was found, and what it shows now."""

import numpy as np
from PIL import Image

from glyphs.image.geometry import Box, Pixels
from glyphs.locate.placement import Placement
from glyphs.locate.tables import locator
from glyphs.values.field import Role
from pipeline.capture.covers import CoverFinder
from pipeline.capture.shot import Shot, as_rgb, packed
from pipeline.capture.steady import SteadyPicture

_DRIFT = 1.5  # levels by which the scenery changes before its colours are fitted again
_REFIT_MS = 2000  # a correction improves once cards show a larger patch of white
_FAINTEST_NAME = 30  # levels from the background


class TableRegion:
    def __init__(self, placement: Placement, shot: Shot) -> None:
        self.placement = placement
        self._steady = SteadyPicture(placement.pose, placement.size)
        self.correction = placement.correction
        self._shown = self._steady.update(shot.bgrx)
        self.bgrx = self._restored()
        """At the profile's own scale, and in its colours."""
        self.may_have_changed = True
        self._check = locator(placement.profile).placement_check(placement, self.rgb)
        self._cover_finder = CoverFinder(placement, self._check)
        self._covers: list[Box] | None = None
        self._watched = b""
        self._fitted, self._fitted_ms = self._scenery_colours(), shot.time_ms
        self._look()

    @property
    def rgb(self) -> Pixels:
        return as_rgb(self.bgrx)

    def update(self, shot: Shot) -> None:
        self.may_have_changed = shot.may_have_changed(self.placement.box)
        if self.may_have_changed:
            self._shown = self._steady.update(shot.bgrx)
            watched = packed(self._shown)[self._check.watched].tobytes()
            is_stirred, self._watched = watched != self._watched, watched
            is_due = self.correction is not None and shot.time_ms - self._fitted_ms >= _REFIT_MS
            is_refitted = (is_stirred or is_due) and self._refit(shot.time_ms, is_due)
            self.bgrx, self._covers = self._restored(), None
            # Play seldom touches the pixels that tell whether a table is there.
            if is_stirred or is_refitted:
                self._look()

    def covers(self) -> list[Box]:
        """What the pixels show to lie over the table, in its picture's coordinates."""
        if self._covers is None:
            self._covers = self._cover_finder.update(self.bgrx)
        return self._covers

    def name_ink(self) -> np.ndarray:
        masks = [np.zeros(1, bool)]
        for field, spec in self.placement.profile.fields.items():
            if field.role is Role.NAME:
                green = self.bgrx[spec.box.moved(*self.placement.anchors[field.seat]).slices][
                    ..., 1
                ]
                if len(levels := green.astype(np.int16).ravel()):
                    ink = np.abs(levels - np.sort(levels)[len(levels) // 2])
                    masks.append(ink > max(_FAINTEST_NAME, 0.65 * int(ink.max())))
        return np.concatenate(masks)

    def _look(self) -> None:
        check, picture = self._check, self.rgb
        self.is_in_place = check.is_in_place(picture)
        self.is_uncovered = check.is_uncovered(picture)
        self.is_partly_there = self.is_uncovered or check.is_partly_there(picture)
        is_clear = self.is_in_place and self.is_uncovered
        self.is_roughly_there = is_clear or check.is_roughly_there(picture)

    def _scenery_colours(self) -> np.ndarray:
        swatches = self._check.swatches
        return swatches.mean(as_rgb(self._shown[swatches.points]))

    def _refit(self, time_ms: int, is_due: bool) -> bool:
        """Follow a tint that comes or goes. True if the correction is another."""
        colours = self._scenery_colours()
        if not is_due and np.median(np.abs(colours - self._fitted).max(axis=1)) < _DRIFT:
            return False
        self._fitted, self._fitted_ms = colours, time_ms
        swatches, table, before = self._check.swatches, as_rgb(self._shown), self.correction
        self.correction = swatches.correction(table[swatches.points], table, before)
        return self.correction is not before

    def _restored(self) -> Pixels:
        if not self.correction:
            return self._shown
        restored: Image.Image = self.correction.restore(Shot(self._shown, 0).image)
        return np.frombuffer(restored.tobytes("raw", "BGRX"), np.uint8).reshape(self._shown.shape)
