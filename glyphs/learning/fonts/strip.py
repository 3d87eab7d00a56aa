"""A line of writing, made ready for comparison.

Pictures here are stored column by column and slightly blurred. A blurred picture has no detail
finer than its pixels, so it can be moved by a fraction of one, and a single picture of a glyph
serves wherever it stands. Blurring is linear, so a line is still the sum of its glyphs.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from glyphs.image.filters import blur
from glyphs.image.geometry import Floats

PHASES = 4
"""Places along a line are counted in this many steps to the pixel."""
MARGIN = 3
"""Columns beside a glyph's core, for its faint edges."""
INKED = 0.33

_COLUMN_BLUR, _ROW_BLUR = 0.25, 0.2
_BASELINES = 3
_LOBES = 3
_SAME_WRITING = 0.2  # at the worst pixel
_PADDING = 2 * MARGIN


class Rows(NamedTuple):
    """The rows that a typeface uses, counted from its baseline."""

    capital: int
    """The height of its tall letters."""

    @property
    def above(self) -> int:
        return round(1.35 * self.capital) + 2

    @property
    def height(self) -> int:
        return self.above + round(0.4 * self.capital) + 2


class Strip(NamedTuple):
    sharp: Floats
    soft: Floats
    is_whole: bool
    """False if some ink lies outside the rows."""

    @classmethod
    def of(cls, coverage: Floats, baseline: int, rows: Rows) -> Self:
        sharp = np.zeros((coverage.shape[1] + 2 * _PADDING, rows.height), np.float32)
        top = baseline - rows.above
        kept = coverage[max(0, top) : top + rows.height]
        sharp[_PADDING:-_PADDING, max(0, -top) :][:, : len(kept)] = kept.T
        return cls(sharp, soften(sharp), (kept > INKED).sum() == (coverage > INKED).sum())


def soften(picture: Floats) -> Floats:
    return blur(picture, _COLUMN_BLUR, _ROW_BLUR)


def moved(pictures: Floats, steps: int) -> Floats:
    """One picture or a stack of them, moved to the right."""
    return _shift_matrix(pictures.shape[-2], steps) @ pictures if steps else pictures


def window(picture: Floats, start: int, width: int) -> Floats:
    """A copy of some columns, blank where they lie outside the picture."""
    part = np.zeros((width, picture.shape[1]), np.float32)
    inside = picture[max(0, start) : max(0, start + width)]
    part[max(0, -start) :][: len(inside)] = inside
    return part


def span(picture: Floats, axis: int = 0, inked: float = INKED) -> range:
    """The columns of a blurred glyph's core, or with axis 1 its rows."""
    peaks = picture.max(axis=1 - axis)
    found = np.flatnonzero(peaks >= min(inked, 0.6 * peaks.max(), peaks.max()))
    return range(int(found[0]), int(found[-1]) + 1)


def trimmed(picture: Floats) -> Floats:
    core = span(picture)
    return window(picture, core.start - MARGIN, len(core) + 2 * MARGIN)


def overlaid(images: Sequence[Floats], stride: int) -> tuple[Floats, Floats]:
    """For each pair, the second moved on to the first, and their difference at the worst pixel."""
    width = max(map(len, images)) + 2
    centred = []
    for image in images:
        mass = np.square(image).sum(axis=1)
        centre = mass @ np.arange(len(image)) / max(mass.sum(), 1e-6)
        centred.append(window(image, round(centre - width / 2), width))
    stack = np.array(centred)
    options = np.array([moved(stack, steps) for steps in range(-PHASES, PHASES + 1, stride)])
    flat = options.reshape(len(options), len(stack), -1)
    gains = 2 * flat @ stack.reshape(len(stack), -1).T - np.square(flat).sum(axis=2)[..., None]
    laid = options[gains.argmax(axis=0).T, np.arange(len(stack))]
    return laid, np.abs(laid - stack[:, None]).max(axis=(2, 3))


def baselines(coverage: Floats) -> list[int]:
    """The rows on which the writing may stand, likeliest first: those above which strokes end."""
    strokes = np.abs(np.diff(coverage, axis=1, prepend=0, append=0)).sum(axis=1)
    weight = np.append(np.sqrt(strokes * coverage.sum(axis=1)), 0)
    drop = np.maximum(weight[:-1] - weight[1:], 0)
    score = drop * drop / (weight[:-1] + weight[1:] + 1e-3)
    return [int(row) + 1 for row in np.argsort(-score)[:_BASELINES]]


def ascent(coverage: Floats) -> int:
    return baselines(coverage)[0] - int((coverage.max(axis=1) > INKED).argmax())


def is_same_writing(one: Floats, other: Floats) -> bool:
    """Whether two coverages show one text, though dimmed or noisy."""
    if abs(one.shape[1] - other.shape[1]) > 2 * MARGIN:
        return False
    rows = Rows(max(ascent(one), 4))
    first = Strip.of(one, baselines(one)[0], rows).soft
    others = [Strip.of(other, baseline, rows).soft for baseline in baselines(other)]
    return bool(overlaid([first, *others], PHASES)[1][0, 1:].min() <= _SAME_WRITING)


@lru_cache(1024)
def _shift_matrix(width: int, steps: int) -> Floats:
    """Lanczos interpolation, as a matrix."""
    distance = np.subtract.outer(np.arange(width), np.arange(width)) - steps / PHASES
    weights = np.sinc(distance) * np.sinc(distance / _LOBES) * (np.abs(distance) < _LOBES)
    return np.asarray(weights, np.float32)
