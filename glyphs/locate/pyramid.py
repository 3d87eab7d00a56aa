"""A screen as searches need it: its brightness at full size, a half, a quarter and so on."""

from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.locate.colours import Correction

Spectra = NDArray[np.complexfloating]

MARGIN = 2
"""Cells by which a swept drawing may hang over the screen's edge."""


class Pyramid:
    """Each part is computed when first asked for, and then shared by every profile."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.box = Box(0, 0, *image.size)
        self._images: dict[int, Image.Image] = {}
        self._levels: dict[int, Pixels] = {}
        self._spectra: dict[int, Spectra] = {}

    @cached_property
    def rgb(self) -> Pixels:
        return np.asarray(self.image)

    def restored(self, correction: Correction | None) -> "Pyramid":
        return Pyramid(correction.restore(self.image)) if correction else self

    def level(self, cell: int) -> Pixels:
        """The mean brightness of each square of `cell` pixels, which is a power of two."""
        if cell not in self._levels:
            self._levels[cell] = np.asarray(self._reduced(cell))
        return self._levels[cell]

    def sample(self, cell: int, xs: Floats, ys: Floats) -> Floats:
        """A level's brightness at any points of the screen, interpolated."""
        level = self.level(cell)
        rows, columns = level.shape
        xs = np.clip(xs / cell - 0.5, 0, columns - 1.01)
        ys = np.clip(ys / cell - 0.5, 0, rows - 1.01)
        left, top = np.floor(xs), np.floor(ys)
        corner = top.astype(np.intp) * columns + left.astype(np.intp)
        a, b, c, d = level.take(np.add.outer((0, 1, columns, columns + 1), corner)).astype("f4")
        upper, lower = a + (b - a) * (xs - left), c + (d - c) * (xs - left)
        return np.asarray(upper + (lower - upper) * (ys - top))

    def spectra(self, cell: int) -> Spectra:
        """The Fourier transforms of a level with its margin, and of its square."""
        if cell not in self._spectra:
            level = np.pad(self.level(cell), MARGIN, "edge").astype(np.float32) - 128
            planes = np.stack((level, np.square(level)))
            self._spectra[cell] = np.fft.rfft2(planes, self.transform_shape(cell))
        return self._spectra[cell]

    def transform_shape(self, cell: int) -> tuple[int, int]:
        rows, columns = (_quick_length(side + 2 * MARGIN) for side in self.level(cell).shape)
        return rows, columns

    def _reduced(self, cell: int) -> Image.Image:
        if cell not in self._images:
            finer = self._reduced(cell // 2) if cell > 1 else None
            self._images[cell] = finer.reduce(2) if finer else self.image.convert("L")
        return self._images[cell]


@cache
def _quick_length(least: int) -> int:
    """An even length with only small factors, which transforms quickly."""
    lengths = (odd << shift for odd in (1, 3, 5, 9, 15, 25, 27, 45) for shift in range(1, 15))
    return min(length for length in lengths if length >= least)
