"""Guesses where a drawing lies, by trying a thumbnail of it at every place and scale.

The squared difference at all places at once is two correlations, which Fourier transforms make
cheap. The screen is transformed once for each octave of scale, and the thumbnails once for good.
A third correlation lets brightness and contrast differ, as they do under a tint.
OpenCV's `matchTemplate` transforms both anew for each scale, and takes two to five times as long.
"""

from functools import cached_property, lru_cache, reduce
from math import log2, sqrt

import numpy as np
from PIL import Image

from glyphs.image.geometry import Floats, Pixels
from glyphs.image.opencv import cv2
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import MARGIN, Pyramid, spectrum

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
_SCREEN_SIZES = 8  # for which a thumbnail keeps its transforms


class _Thumbnail:
    def __init__(self, scale: float, cell: int, weights: Floats, levels: Floats) -> None:
        self.scale, self.cell, self.weights = scale, cell, weights
        shown = weights * levels
        self.count = float(weights.sum())
        self.mean = float(shown.sum(dtype=float)) / self.count
        self.energy = float(np.square(shown).sum(dtype=float))
        self.variance = max(1.0, self.energy - self.count * self.mean**2)
        self.spectra = lru_cache(_SCREEN_SIZES)(
            lambda shape: (spectrum(-2 * shown, shape), spectrum(weights, shape))
        )


class CoarseSearch:
    def __init__(self, drawing: Pixels) -> None:
        """`drawing` has an alpha channel, which is clear where anything may be."""
        self._height, self._width = drawing.shape[:2]
        self.cell = max(_FINEST_CELL, sqrt(self._width * self._height) / _CELLS)
        """About how many of the drawing's pixels make a cell; a guess is no better than that."""
        self._image = Image.fromarray(drawing).convert("LA").convert("La")

    def guesses(self, screen: Pyramid, is_tinted: bool) -> list[Pose]:
        """The likeliest first, and one for each place and rough size."""
        found = [g for each in self._thumbnails for g in _places(each, screen, is_tinted)]
        kept: list[Pose] = []
        for _, pose in sorted(found, reverse=True):
            if not any(self._is_same(pose, other) for other in kept):
                kept.append(pose)
        return kept

    @cached_property
    def _thumbnails(self) -> list[_Thumbnail]:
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

    def _is_same(self, one: Pose, other: Pose) -> bool:
        a, b = (pose.at(self._width / 2, self._height / 2) for pose in (one, other))
        apart = max(abs(a.x - b.x) / self._width, abs(a.y - b.y) / self._height) / one.scale
        return apart < 0.25 and abs(log2(one.scale / other.scale)) < 0.25


def _places(thumbnail: _Thumbnail, screen: Pyramid, is_tinted: bool) -> list[tuple[float, Pose]]:
    """Each with the share of the thumbnail's variance that it explains."""
    cell, size = thumbnail.cell, thumbnail.weights.shape
    count, mean, variance = thumbnail.count, thumbnail.mean, thumbnail.variance
    rows, columns = np.subtract(screen.level(cell).shape, size) + 2 * MARGIN + 1
    if min(rows, columns) <= MARGIN:
        return []
    plain, squared = screen.spectra(cell)
    drawn, known = thumbnail.spectra(plain.shape)

    def correlation(*pairs: tuple[Floats, Floats]) -> np.ndarray:
        product = reduce(np.add, (cv2.mulSpectrums(*pair, 0, conjB=True) for pair in pairs))
        return cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[:rows, :columns]

    if is_tinted:
        sums = correlation((plain, known))
        products = -correlation((plain, drawn)) / 2 - mean * sums
        spread = correlation((squared, known)) - sums * sums / count
        gains = (products / variance).clip(*_GAINS)
        errors = (spread / gains - 2 * products) / gains + variance
        errors += _OFFSET_COST * count * np.square(sums / count - mean)
    else:
        errors = correlation((plain, drawn), (squared, known)) + thumbnail.energy
    least = _LIKELY_IF_TINTED if is_tinted else _LIKELY
    down, across = (max(1, side // 2) for side in size)
    places = []
    for _ in range(_PLACES):
        y, x = divmod(int(errors.argmin()), int(columns))
        if (likeness := 1 - float(errors[y, x]) / variance) < least:
            break
        pose = Pose((x - MARGIN) * cell, (y - MARGIN) * cell, thumbnail.scale, thumbnail.scale)
        places.append((likeness, pose))
        errors[max(0, y - down) : y + down, max(0, x - across) : x + across] = np.inf
    return places
