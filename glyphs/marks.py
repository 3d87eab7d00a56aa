"""Tells marks by their colour: the dealer button, action icons, the backs of cards."""

from collections.abc import Iterable

import numpy as np

from glyphs.fields import MarkSpec
from glyphs.geometry import Pixels
from glyphs.reading import BLANK, Reading, Way

_NEAR = 45  # distance between colours, as points in RGB
_DOUBTFUL = 0.6  # of the share that a mark needs
_LEAD = 1.5


def read_marks(candidates: Iterable[tuple[MarkSpec, Pixels]]) -> Reading:
    """Each mark comes with the pixels of its box."""
    fills: dict[str, float] = {}
    for mark, crop in candidates:
        fills[mark.value] = max(fills.get(mark.value, 0), _share(crop, mark) / mark.share)
    best, rival, *_ = [*sorted(fills.values(), reverse=True), 0.0, 0.0]
    if best < _DOUBTFUL:
        return BLANK
    if best < 1 or best < _LEAD * rival:
        return Reading(None, min(best, 1) / 2, Way.SHAPE)
    return Reading(max(fills, key=fills.__getitem__), 1.0, Way.SHAPE)


def _share(crop: Pixels, mark: MarkSpec) -> float:
    offsets = crop - np.array(mark.colour, np.float32)
    return float((np.square(offsets).sum(axis=2) < _NEAR**2).mean())
