"""Measures seat panels: rectangles that are a little darker than the felt around them."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Floats, Pixels, Point, brightness
from glyphs.image.opencv import cv2

Ints = NDArray[np.int64]

BAND = 3
"""Pixels compared on each side of a panel's edge."""
CONTRAST = 2.5
"""How much darker a panel must be, in grey levels."""
SLACK = 3
"""Pixels that a panel may lie from where the layout puts it."""

_CORNER = 6  # pixels left out at each end of an edge


class PanelEdges:
    """The brightness across each edge of placed panels: left, right, top and bottom."""

    def __init__(self, seats: tuple[Point, ...], size: tuple[int, int]) -> None:
        width, height = size
        across, down = np.linspace(_CORNER, np.array(size) - _CORNER, 48).astype(int).T
        inwards = np.arange(-2, 2)[:, None]
        xs = np.broadcast_arrays(inwards, width - 1 - inwards, across, across)
        ys = np.broadcast_arrays(down, down, inwards, height - 1 - inwards)
        lefts, tops = np.array(seats).T[..., None, None, None]
        self.points = tops + np.array(ys), lefts + np.array(xs)

    def steps(self, picture: Pixels) -> Floats:
        """For each seat and edge, the fall in brightness a pixel before it, at it, and after it."""
        levels = brightness(picture[self.points]).mean(axis=3)
        return np.asarray(levels[..., :-1] - levels[..., 1:])

    def insets(self, picture: Pixels) -> Floats:
        """For each seat and edge, how far inside its place the edge really is."""
        steps = self.steps(picture)
        return np.asarray((steps[..., 2] - steps[..., 0]) / np.maximum(CONTRAST, steps.sum(axis=2)))


class PanelSearch:
    """Scores any number of panel positions at once, from a summed-area table."""

    def __init__(self, plane: Pixels, width: int, height: int) -> None:
        self._sums = cv2.integral(plane)
        self._width, self._height = width, height

    def agreement(self, xs: Ints, ys: Ints) -> NDArray[np.float64]:
        """For each row of seats, how many look like panels; one bright edge cannot sway it."""
        weakest = self._contrasts(xs, ys).min(axis=0)
        return np.asarray(np.clip(weakest, 0, 3 * CONTRAST).sum(axis=1))

    def fit(self, xs: Ints, ys: Ints) -> list[Point] | None:
        shifts = np.mgrid[-SLACK : SLACK + 1, -SLACK : SLACK + 1].reshape(2, -1, 1)
        xs, ys = xs + shifts[0], ys + shifts[1]
        contrasts = self._contrasts(xs, ys)
        best = contrasts.sum(axis=0).argmax(axis=0), np.arange(xs.shape[1])
        if contrasts.min(axis=0)[best].min() < CONTRAST:
            return None
        return list(zip(xs[best].tolist(), ys[best].tolist(), strict=True))

    def _contrasts(self, xs: Ints, ys: Ints) -> NDArray[np.float64]:
        """Outside less inside, at each of the four edges; 0 where the panel leaves the picture."""
        sums, width, height = self._sums, self._width, self._height
        rows, columns = sums.shape
        inside = (xs >= BAND) & (xs + width + BAND < columns)
        inside = inside & (ys >= BAND) & (ys + height + BAND < rows)

        def mean(x: int, y: int, across: int, down: int) -> NDArray[np.float64]:
            x0, x1 = (np.clip(xs + x + step, 0, columns - 1) for step in (0, across))
            y0, y1 = (np.clip(ys + y + step, 0, rows - 1) for step in (0, down))
            total = sums[y1, x1] - sums[y1, x0] - sums[y0, x1] + sums[y0, x0]
            return np.asarray(total / (across * down))

        column = partial(mean, y=_CORNER, across=BAND, down=height - 2 * _CORNER)
        row = partial(mean, _CORNER, across=width - 2 * _CORNER, down=BAND)
        sides = (
            column(-BAND) - column(0),
            column(width) - column(width - BAND),
            row(-BAND) - row(0),
            row(height) - row(height - BAND),
        )
        return np.where(inside, sides, 0.0)
