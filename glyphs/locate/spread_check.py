"""Follows a table whose seats spread with the window, by its landmark, panels and felt."""

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Box, Pixels, bounds, brightness, joined
from glyphs.image.opencv import cv2
from glyphs.locate.colours import Swatches
from glyphs.locate.panels import CONTRAST, PanelEdges
from glyphs.locate.placement import Placement
from glyphs.profile.layout import SpreadLayout

_LANDMARK_MATCH = 0.75
_OWN_STEP = 0.7  # of the steepest fall in brightness near an edge; far less once it has moved
_NOISE = 1.0  # grey levels
_FELT_GRID = 8
_RIM = 3  # pixels inside a panel's edge
_HALO = 8  # pixels around a panel that may glow
_FOREIGN_SAMPLES = 12  # a mouse pointer covers fewer grid points than this
_ROUGH_MATCH = 0.3
_MOSTLY_GONE = 0.8


def is_felt(samples: Pixels, layout: SpreadLayout) -> NDArray[np.bool_]:
    low, high = np.array(layout.felt, np.uint8)
    return np.asarray(((low <= samples) & (samples <= high)).all(axis=-1))


class SpreadCheck:
    def __init__(
        self, layout: SpreadLayout, placement: Placement, landmark: Pixels, swatches: Swatches
    ) -> None:
        self._layout = layout
        centre, *seats = placement.anchors
        self.swatches = swatches.moved(*centre)
        self._landmark_box = bounds(landmark).moved(*layout.landmarks[0].at).moved(*centre)
        self._landmark = brightness(landmark[..., :3])
        self._edges = PanelEdges(tuple(seats), layout.panel)

        bare = np.zeros(placement.size[::-1], bool)
        bare[::_FELT_GRID, ::_FELT_GRID] = True
        for area in layout.centre_areas:
            bare[area.moved(*centre).slices] = False
        for panel in (Box(*seat, *layout.panel) for seat in seats):
            bare[panel.grown(_HALO).slices] = False
            # Its rim is felt too, and shows a window that lies across it.
            rim = bare[panel.grown(-_RIM).slices]
            rim[:: len(rim) - 1, ::_FELT_GRID] = rim[::_FELT_GRID, :: rim.shape[1] - 1] = True
        ys, xs = np.nonzero(bare)
        self._felt = ys, xs
        ys, xs = np.mgrid[self._landmark_box.slices]
        self.watched = joined(self._felt, self._edges.points, (ys, xs))

    def is_in_place(self, picture: Pixels) -> bool:
        if self._landmark_match(picture) < _LANDMARK_MATCH:
            return False
        steps = self._edges.steps(picture)
        is_darker = steps.sum(axis=2) >= CONTRAST
        return bool((is_darker & (steps[..., 1] >= _OWN_STEP * steps.max(axis=2) - _NOISE)).all())

    def is_uncovered(self, picture: Pixels) -> bool:
        return int(self._foreign(picture).sum()) < _FOREIGN_SAMPLES

    def is_partly_there(self, picture: Pixels) -> bool:
        return float(self._foreign(picture).mean()) < _MOSTLY_GONE

    def is_roughly_there(self, picture: Pixels) -> bool:
        is_bare = self._foreign(picture).sum() < _FOREIGN_SAMPLES / 2
        return bool(is_bare) and self._landmark_match(picture) >= _ROUGH_MATCH

    def scenery_shares(self, picture: Pixels, box: Box) -> tuple[float, float]:
        felt = float(is_felt(picture[box.slices][::2, ::2], self._layout).mean())
        return felt, 1 - felt

    def _landmark_match(self, picture: Pixels) -> float:
        seen = brightness(picture[self._landmark_box.slices])
        return float(cv2.matchTemplate(seen, self._landmark, cv2.TM_CCOEFF_NORMED)[0, 0])

    def _foreign(self, picture: Pixels) -> NDArray[np.bool_]:
        return ~is_felt(picture[self._felt], self._layout)
