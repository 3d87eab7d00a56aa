"""A place on the screen at which a table was found, and what it shows now."""

import numpy as np

from glyphs.image.geometry import Pixels
from glyphs.locate.placement import Placement
from glyphs.locate.tables import locator
from pipeline.capture.shot import Shot, as_rgb, packed
from pipeline.capture.steady import SteadyPicture

_FAINTEST_NAME = 30  # levels from the background


class View:
    def __init__(self, placement: Placement, shot: Shot) -> None:
        self.placement = placement
        self._steady = SteadyPicture(placement.pose, placement.size)
        self.bgrx = self._steady.update(shot.bgrx)
        """At the profile's own scale."""
        self.may_have_changed = True
        self._lookout = locator(placement.profile).lookout(placement, self.rgb)
        self._watched = b""
        self._look()

    @property
    def rgb(self) -> Pixels:
        return as_rgb(self.bgrx)

    def update(self, shot: Shot) -> None:
        self.may_have_changed = shot.may_have_changed(self.placement.box)
        if self.may_have_changed:
            self.bgrx = self._steady.update(shot.bgrx)
            self._look()

    def name_ink(self) -> np.ndarray:
        masks = [np.zeros(1, bool)]
        for name, (anchor, spec) in self.placement.profile.fields().items():
            if name.endswith(".name"):
                green = self.bgrx[spec.box.moved(*self.placement.anchors[anchor]).slices][..., 1]
                if len(levels := green.astype(np.int16).ravel()):
                    ink = np.abs(levels - np.sort(levels)[len(levels) // 2])
                    masks.append(ink > max(_FAINTEST_NAME, 0.65 * int(ink.max())))
        return np.concatenate(masks)

    def _look(self) -> None:
        """Play seldom touches the pixels that tell whether a table is there."""
        watched = packed(self.bgrx)[self._lookout.watched].tobytes()
        if watched != self._watched:
            self._watched, lookout, picture = watched, self._lookout, self.rgb
            self.is_in_place = lookout.is_in_place(picture)
            self.is_uncovered = lookout.is_uncovered(picture)
            self.is_partly_there = self.is_uncovered or lookout.is_partly_there(picture)
