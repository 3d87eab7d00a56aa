"""Guesses where a drawing lies, by trying a thumbnail of it at every place and scale.

The squared difference at all places at once is two correlations, which Fourier transforms make
cheap. The screen is transformed once for each octave of scale, and the thumbnails once for good.
A third correlation lets brightness and contrast differ, as they do under a tint.
"""

from math import log2, sqrt
from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphs.image.geometry import Floats, Pixels
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import MARGIN, Pyramid, Spectra

SMALLEST, LARGEST = 0.6, 3.1
"""The scales that are tried."""

_CELLS = 40  # along a thumbnail's side, on average
_FINEST_CELL = 4  # pixels
_COARSEST_STEP = 0.08  # between scales
_STEP_CELLS = 1.3  # by which a thumbnail grows from one scale to the next
_KNOWN = 0.9  # of a cell, for it to be compared
_LIKELY = 0.2  # of the thumbnail's variance, explained
_GAINS = 0.4, 1.25  # by which a tint or a video may change a table's contrast
_OFFSET_COST = 0.012  # of what a change of brightness would add to the squared error
_LIKELY_IF_TINTED = 0.4
_PLACES = 12  # at one scale
_KEPT_SPECTRA = 300


class Guess(NamedTuple):
    likeness: float
    pose: Pose


class _Thumbnail(NamedTuple):
    scale: float
    cell: int
    weights: Floats
    levels: Floats


class Sweep:
    def __init__(self, drawing: Pixels) -> None:
        """`drawing` has an alpha channel, which is clear where anything may be."""
        self._height, self._width = drawing.shape[:2]
        self.cell = max(_FINEST_CELL, sqrt(self._width * self._height) / _CELLS)
        """About how many of the drawing's pixels make a cell; a guess is no better than that."""
        self._image = Image.fromarray(drawing).convert("LA").convert("La")
        self._thumbnails: list[_Thumbnail] = []
        self._spectra: dict[tuple[float, tuple[int, int]], tuple[Spectra, float, float]] = {}

    def guesses(self, screen: Pyramid, is_tinted: bool = False) -> list[Guess]:
        """The likeliest first, and one for each place and rough size."""
        self._thumbnails = self._thumbnails or self._draw_thumbnails()
        found = [g for each in self._thumbnails for g in self._places(each, screen, is_tinted)]
        kept: list[Guess] = []
        for guess in sorted(found, reverse=True):
            if not any(self._is_same(guess.pose, other.pose) for other in kept):
                kept.append(guess)
        return kept

    def _draw_thumbnails(self) -> list[_Thumbnail]:
        step = min(_COARSEST_STEP, _STEP_CELLS * self.cell / max(self._width, self._height))
        shrink = max(1, int(self.cell / 4))
        image = self._image.reduce(shrink)
        thumbnails = []
        for scale in np.exp(np.arange(np.log(SMALLEST), np.log(LARGEST), step)).tolist():
            cell = max(_FINEST_CELL, 2 ** round(log2(self.cell * scale)))
            size = [max(1, int(side * scale / cell)) for side in (self._width, self._height)]
            right, bottom = np.minimum(np.multiply(size, cell / scale / shrink), image.size)
            small = image.resize(size, Image.Resampling.BILINEAR, (0, 0, right, bottom))
            levels, known = (np.asarray(band, np.float32) / 255 for band in small.split())
            if (weights := (known >= _KNOWN).astype(np.float32)).any():
                levels *= 255 / np.maximum(known, _KNOWN)
                thumbnails.append(_Thumbnail(scale, cell, weights, np.asarray(levels - 128)))
        return thumbnails

    def _places(self, thumbnail: _Thumbnail, screen: Pyramid, is_tinted: bool) -> list[Guess]:
        scale, cell, weights, levels = thumbnail
        rows, columns = np.subtract(screen.level(cell).shape, weights.shape) + 2 * MARGIN + 1
        if min(rows, columns) <= MARGIN:
            return []
        shape = screen.transform_shape(cell)
        spectra, energy, variance = self._transformed(thumbnail, shape)
        plain, squared = screen.spectra(cell)

        def correlation(spectrum: Spectra) -> np.ndarray:
            return np.fft.irfft2(spectrum, shape)[:rows, :columns]

        if is_tinted:
            count, mean = float(weights.sum()), float(np.average(levels, weights=weights))
            sums = correlation(plain * spectra[1])
            products = -correlation(plain * spectra[0]) / 2 - mean * sums
            spread = correlation(squared * spectra[1]) - sums * sums / count
            gains = (products / variance).clip(*_GAINS)
            errors = (spread / gains - 2 * products) / gains + (variance - energy)
            errors += _OFFSET_COST * count * np.square(sums / count - mean)
        else:
            errors = correlation(plain * spectra[0] + squared * spectra[1])
        least = _LIKELY_IF_TINTED if is_tinted else _LIKELY
        down, across = (max(1, side // 2) for side in weights.shape)
        guesses = []
        for _ in range(_PLACES):
            y, x = divmod(int(errors.argmin()), int(columns))
            if (likeness := 1 - (float(errors[y, x]) + energy) / variance) < least:
                break
            pose = Pose((x - MARGIN) * cell, (y - MARGIN) * cell, scale, scale)
            guesses.append(Guess(likeness, pose))
            errors[max(0, y - down) : y + down, max(0, x - across) : x + across] = np.inf
        return guesses

    def _transformed(
        self, thumbnail: _Thumbnail, shape: tuple[int, int]
    ) -> tuple[Spectra, float, float]:
        """What multiplies the screen's spectra; the thumbnail's sum of squares; its variance."""
        scale, _, weights, levels = thumbnail
        if (scale, shape) not in self._spectra:
            if len(self._spectra) >= _KEPT_SPECTRA:
                self._spectra.clear()
            shown = weights * levels
            energy = float(np.square(shown).sum(dtype=float))
            variance = max(1.0, energy - float(shown.sum(dtype=float) ** 2 / weights.sum()))
            spectra = np.fft.rfft2(np.stack((-2 * shown, weights)), shape).conj()
            self._spectra[scale, shape] = spectra, energy, variance
        return self._spectra[scale, shape]

    def _is_same(self, one: Pose, other: Pose) -> bool:
        a, b = (pose.at(self._width / 2, self._height / 2) for pose in (one, other))
        apart = max(abs(a.x - b.x) / self._width, abs(a.y - b.y) / self._height) / one.scale
        return apart < 0.25 and abs(log2(one.scale / other.scale)) < 0.25
