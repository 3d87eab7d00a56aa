"""A screen as searches need it: its brightness at full size, a half, a quarter and so on."""

from functools import cached_property

import numpy as np
from PIL import Image

from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.image.opencv import cv2
from glyphs.locate.colours import ColourCorrection

MARGIN = 2
"""Cells by which a drawing that is searched for may hang over the screen's edge."""


class Pyramid:
    """Each part is computed when first asked for, and then shared by every profile."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.box = Box(0, 0, *image.size)
        self._levels: dict[int, Pixels] = {}
        self._spectra: dict[int, tuple[Floats, Floats]] = {}

    @cached_property
    def rgb(self) -> Pixels:
        return np.asarray(self.image)

    def restored(self, correction: ColourCorrection | None) -> "Pyramid":
        return Pyramid(correction.restore(self.image)) if correction else self

    def level(self, cell: int) -> Pixels:
        """The mean brightness of each square of `cell` pixels, which is a power of two."""
        if cell not in self._levels:
            finer = Image.fromarray(self.level(cell // 2)) if cell > 1 else None
            self._levels[cell] = np.asarray(finer.reduce(2) if finer else self.image.convert("L"))
        return self._levels[cell]

    def sample(self, cell: int, xs: Floats, ys: Floats) -> Floats:
        """A level's brightness at any points of the screen, interpolated."""
        columns, rows = (np.atleast_2d(at / cell - 0.5).astype(np.float32) for at in (xs, ys))
        level, border = self.level(cell), cv2.BORDER_REPLICATE
        seen = cv2.remap(level, columns, rows, cv2.INTER_LINEAR, borderMode=border)
        return seen.astype(np.float32).reshape(xs.shape)

    def spectra(self, cell: int) -> tuple[Floats, Floats]:
        """The Fourier transforms of a level with its margin, and of its square."""
        if cell not in self._spectra:
            level = np.pad(self.level(cell), MARGIN, "edge").astype(np.float32) - 128
            shape = tuple(map(cv2.getOptimalDFTSize, level.shape))
            self._spectra[cell] = spectrum(level, shape), spectrum(np.square(level), shape)
        return self._spectra[cell]


def spectrum(plane: Floats, shape: tuple[int, ...]) -> Floats:
    padded = np.zeros(shape, np.float32)
    padded[: plane.shape[0], : plane.shape[1]] = plane
    return np.asarray(cv2.dft(padded))
