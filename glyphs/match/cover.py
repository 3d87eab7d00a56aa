"""Notices a name of which more may lie under something, or beyond the edge of its box."""

import numpy as np

from glyphs.image.geometry import Pixels

_STEP = 8  # levels, in any channel
_NOISE = 4  # how many times its noise the background may differ by as well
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
    edge_rows = crop[[0, -1]].astype(np.int16)
    outwards = edge_rows[:, first:], edge_rows[:, last::-1]
    return any(_steps(side, last - first + 1, reach) for side in outwards)


def _steps(edge_rows: np.ndarray, end: int, reach: int) -> bool:
    """Whether the columns from `end` on differ from those before."""
    if (beside := edge_rows[:, end : end + reach]).shape[1] < reach:
        return False
    behind = edge_rows[:, max(0, end - 4 * reach) : end]
    noise = _median(np.abs(behind - _median(behind))).max()
    return bool(np.abs(_median(beside) - _median(behind)).max() > _STEP + _NOISE * noise)


def _median(edge_rows: np.ndarray) -> np.ndarray:
    return np.sort(edge_rows, axis=1)[:, None, edge_rows.shape[1] // 2]
