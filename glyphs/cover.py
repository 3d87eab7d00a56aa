"""Notices a name of which more may lie under something, or beyond the edge of its box."""

import numpy as np

from glyphs.geometry import Pixels

_STEP = 20  # levels, in any channel
_BESIDE = 0.5  # of the box's height: room for the next letter to begin
_AT_THE_EDGE = 0.25  # of that height: a space
_INKED = 0.4  # of the strongest contrast in any column


def may_hide_letters(crop: Pixels) -> bool:
    """Whether the background changes at an end of the writing, or the box ends right after it."""
    height, width = crop.shape[:2]
    green = crop[..., 1]
    contrast = green.max(axis=0) - green.min(axis=0)
    inked = np.flatnonzero(contrast >= _INKED * contrast.max())
    first, last, reach = int(inked[0]), int(inked[-1]), max(2, round(_BESIDE * height))
    if width - 1 - last < _AT_THE_EDGE * height:
        return True
    # Few letters reach the top row, and few the bottom one.
    rims = crop[[0, -1]].astype(np.int16)
    behind = _median(rims[:, first : last + 1])
    sides = rims[:, max(0, first - reach) : first], rims[:, last + 1 : last + 1 + reach]
    ends = [_median(side) for side in sides if side.shape[1] == reach]
    return any(np.abs(end - behind).max() > _STEP for end in ends)


def _median(rims: np.ndarray) -> np.ndarray:
    return np.sort(rims, axis=1)[:, rims.shape[1] // 2]
