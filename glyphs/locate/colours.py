"""Restores a table's colours where a video or a display has changed them.

The evidence is the profile's scenery, and that a table's palest writing or cards are white. The
model is a curve for each channel (a night light, dimming, another gamma), followed by a video
that was decoded with the wrong matrix or range. Those mistakes are few, so each is tried.
"""

from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from glyphs.image.geometry import Pixels
from glyphs.image.opencv import cv2

Doubles = NDArray[np.float64]

_SWATCHES = 16
_SHADE = 12  # levels within which points of the scenery make one swatch
_SAMPLES = 64  # points of a swatch
_PALEST = 30  # points, that are taken for white
_SOLID = 0.7  # of the palest writing's product of channels, for a patch to be as white
_EXACT = 2.0  # levels by which scenery differs in a good picture
_SCENERY_WEIGHT = 9  # as how many independent numbers the scenery counts
_WHITE = 243
_SOLID_ERROR, _THIN_ERROR = 4.0, 12.0  # levels
_CLEARLY_BETTER = 5.0  # in log likelihood, as all costs are
_NOTICEABLY_BETTER = 1.0
_MISTAKE_COST, _CURVE_COST = 1.0, 3.0
_WORST_ERROR = 14.0  # levels; scenery that differs more after correction is another table's
_CONFIRMED = 0.7  # of the scenery's error may be left
_STEPS = 7
# The parameters, and their usual sizes: the logarithms of a gain for all channels and for each,
# the same of a gamma and of a lift of black, and how far the table's white is from usual.
_USUAL = np.array([0.3, 0.15, 0.15, 0.4, 0.15, 0.04, 0.04, 0.04, 0.03, 0.02, 0.01, 0.01, 8.0])
_LEAST_GAIN = 0.15


def _to_video(red: float, blue: float) -> Doubles:
    luma = np.array([red, 1 - red - blue, blue])
    return np.array([luma, ((0, 0, 1) - luma) / (1 - blue), ((1, 0, 0) - luma) / (1 - red)])


_BT601, _BT709, _BT2020 = (
    _to_video(*weights) for weights in ((0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593))
)
_MATRICES = [np.eye(3)] + [
    np.linalg.solve(decoded, encoded)
    for encoded, decoded in (
        (_BT709, _BT601), (_BT601, _BT709), (_BT2020, _BT601), (_BT601, _BT2020),
    )
]  # fmt: skip
_RANGES = [(1.0, 0.0), (219 / 255, 16.0), (255 / 219, -16 * 255 / 219)]
_MIXES = np.array([scale * matrix for matrix, (scale, _) in product(_MATRICES, _RANGES)])
_OFFSETS = np.array([offset for _, (_, offset) in product(_MATRICES, _RANGES)])
_MISTAKES = np.array([bool(m) + bool(r) for m, r in np.ndindex(len(_MATRICES), len(_RANGES))])


class ColourCorrection:
    def __init__(self, mistake: int, curves: Doubles) -> None:
        self.mistake, self.curves = mistake, curves

    def restore(self, image: Image.Image) -> Image.Image:
        if self.mistake:
            inverse = np.linalg.inv(_MIXES[self.mistake])
            shift = -_OFFSETS[self.mistake] * inverse.sum(axis=1)
            image = image.convert("RGB", tuple(np.column_stack((inverse, shift)).ravel()))
        return image.point(self._table) if self.curves.any() else image

    def restore_pixels(self, rgb: Pixels) -> Pixels:
        image = Image.fromarray(np.ascontiguousarray(rgb).reshape(len(rgb), -1, 3))
        return np.asarray(self.restore(image)).reshape(rgb.shape)

    @cached_property
    def _table(self) -> list[int]:
        gain, gamma, lift = _curve(self.curves)
        levels = ((np.arange(256)[:, None] / 255 - lift) / gain).clip(0, 1) ** (1 / gamma)
        return [round(255 * level) for level in levels.T.ravel()]


class Swatches:
    """The main colours of a drawing, and points at which a picture of it shows them."""

    def __init__(self, ys: np.ndarray, xs: np.ndarray, colours: Pixels, has_white: bool) -> None:
        """Each row of the arrays is one swatch. With `has_white`, the table surely shows white."""
        self._has_white = has_white
        self.points, self._colours = (ys, xs), colours
        self._known = self.mean(colours)

    def moved(self, dx: int, dy: int) -> "Swatches":
        return Swatches(self.points[0] + dy, self.points[1] + dx, self._colours, self._has_white)

    @classmethod
    def of_scenery(cls, ys: np.ndarray, xs: np.ndarray, colours: Pixels) -> "Swatches":
        _, shades, counts = np.unique(
            colours // _SHADE, axis=0, return_inverse=True, return_counts=True
        )
        common = np.argsort(-counts)[:_SWATCHES]
        members = [
            np.flatnonzero(shades == shade)[np.arange(_SAMPLES) * counts[shade] // _SAMPLES]
            for shade in common[counts[common] >= counts.max() / 50]
        ]
        return cls(ys[members], xs[members], colours[members], has_white=False)

    @staticmethod
    def mean(samples: Pixels) -> Doubles:
        """Of the middle half, so that chips or a window over some of them do not count."""
        quarter = samples.shape[1] // 4
        return np.asarray(np.sort(samples, axis=1)[:, quarter:-quarter].mean(axis=1))

    def correction(
        self, samples: Pixels, table: Pixels, present: ColourCorrection | None = None
    ) -> ColourCorrection | None:
        """What restores the `samples` of `table`. None if nothing need, or nothing can.

        The `present` correction is kept unless another is better.
        """
        seen = _Observed(self._known, self.mean(samples), *_palest(table))
        if self._has_white and np.abs(seen.white - seen.seen).max() < 2 * _SHADE:
            seen = seen._replace(white_error=np.inf)  # this part of a large table is bare felt
        plain = np.zeros((len(_MIXES), len(_USUAL)))
        mistakes = np.arange(len(_MIXES))
        untouched = seen.costs(mistakes[:1], plain[:1])[0]
        if untouched < _CLEARLY_BETTER + _MISTAKE_COST:
            return None
        mistakes, curves = np.tile(mistakes, 2), np.vstack((plain, seen.fitted(mistakes)))
        costs = seen.costs(mistakes, curves)
        best = int(costs.argmin())
        if present:
            kept = seen.costs(np.array([present.mistake]), present.curves[None])[0]
            if kept < min(untouched, costs[best] + _NOTICEABLY_BETTER):
                return present
        found = ColourCorrection(int(mistakes[best]), curves[best])
        errors = np.sqrt(np.square(seen.errors(mistakes, curves)[0]).mean(axis=1))
        error = errors[best]
        # The palest thing may really be cream, so the scenery must confirm the correction.
        is_confirmed = np.hypot(error, _EXACT) <= _CONFIRMED * np.hypot(errors[0], _EXACT)
        if not (self._has_white or is_confirmed):
            return None
        is_likely = error < _WORST_ERROR and _curve(found.curves)[0].min() > _LEAST_GAIN
        return found if is_likely and costs[best] < untouched - _CLEARLY_BETTER else None


class _Observed(NamedTuple):
    known: Doubles
    seen: Doubles
    white: Doubles
    white_error: float

    def errors(self, mistakes: np.ndarray, curves: Doubles) -> tuple[Doubles, Doubles]:
        """For each guess, of the scenery and of the white."""
        white = np.repeat(_WHITE + curves[:, None, -1:], 3, axis=2)
        known = np.broadcast_to(self.known, (len(curves), *self.known.shape))
        gain, gamma, lift = (part[:, None] for part in _curve(curves))
        shown = gain * (np.concatenate((known, white), axis=1).clip(0) / 255) ** gamma + lift
        decoded = 255 * shown @ _MIXES[mistakes].swapaxes(1, 2) + _OFFSETS[mistakes, None, None]
        errors = decoded.clip(0, 255) - np.vstack((self.seen, self.white))
        # Blur dims thin writing, so how light the white is tells less than its hue.
        white = errors[:, -1] - 0.7 * errors[:, -1].mean(axis=1, keepdims=True)
        return errors[:, :-1].reshape(len(curves), -1), white / self.white_error

    def costs(self, mistakes: np.ndarray, curves: Doubles) -> Doubles:
        """Scenery may be drawn roughly, so its error counts by ratio and not by size."""
        scenery, white = self.errors(mistakes, curves)
        fit = _SCENERY_WEIGHT * np.log1p(np.square(scenery / _EXACT).mean(axis=1))
        fit += np.square(white).sum(axis=1) + np.square(curves / _USUAL).sum(axis=1)
        return np.asarray(
            fit / 2 + _MISTAKE_COST * _MISTAKES[mistakes] + _CURVE_COST * curves.any(axis=1)
        )

    def fitted(self, mistakes: np.ndarray) -> Doubles:
        """The best curves for each mistake, by Gauss-Newton steps."""
        count, size = len(mistakes), len(_USUAL)
        nudge = 0.01
        nudges = np.vstack((np.zeros(size), nudge * np.eye(size)))
        scaled = np.zeros((count, size))
        for _ in range(_STEPS):
            tried = (scaled[:, None] + nudges).reshape(-1, size) * _USUAL
            scenery, white = (
                errors.reshape(count, size + 1, -1)
                for errors in self.errors(mistakes.repeat(size + 1), tried)
            )
            spread = np.square(scenery[:, :1]).mean(axis=2, keepdims=True) + _EXACT**2
            weights = np.sqrt(_SCENERY_WEIGHT / scenery.shape[2] / spread)
            errors = np.concatenate((scenery * weights, white), axis=2)
            slopes = (errors[:, 1:] - errors[:, :1]) / nudge
            pull = slopes @ errors[:, 0, :, None] + scaled[..., None]
            step = np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + np.eye(size), pull)
            scaled -= step[..., 0].clip(-1.5, 1.5)
        return np.asarray(scaled * _USUAL)


def _curve(curves: Doubles) -> tuple[Doubles, Doubles, Doubles]:
    """Gain, gamma and lift, for each channel."""
    gain, gamma = (np.exp(curves[..., at, None] + curves[..., at + 1 : at + 4]) for at in (0, 4))
    return gain, gamma, curves[..., 8, None] + curves[..., 9:12]


def _palest(table: Pixels) -> tuple[Doubles, float]:
    """What ought to be white, and by how many levels that may mislead."""
    grid = table[::2, ::2]
    thin = grid[..., 0].astype(np.float32) * grid[..., 1] * grid[..., 2]
    if min(thin.shape) < 3:
        return np.full(3, float(_WHITE)), np.inf
    solid = cv2.erode(thin, np.ones((3, 3), np.uint8))[1:-1, 1:-1]
    least_thin, least_solid = (
        np.partition(p, -min(_PALEST, p.size), None)[-min(_PALEST, p.size)] for p in (thin, solid)
    )
    if least_solid >= _SOLID * least_thin:
        return np.median(grid[1:-1, 1:-1][solid >= least_solid], axis=0), _SOLID_ERROR
    # Video gives thin writing much of its background's hue.
    return np.median(grid[thin >= least_thin], axis=0), _THIN_ERROR
