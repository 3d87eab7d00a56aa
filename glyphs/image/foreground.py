"""Separates writing of unknown colour from its background, and finds what lies beside it."""

from typing import NamedTuple

import numpy as np

from glyphs.image.blobs import Blob, Mask, find_blobs
from glyphs.image.filters import dilate
from glyphs.image.geometry import Floats
from glyphs.image.opencv import cv2

FAINTEST = 30
"""Grey levels between writing and its background."""
INKED = 0.4
"""Of the strongest ink."""

_SPANNING = 0.9  # of the box's height


class Foreground(NamedTuple):
    grey: Floats
    """Negated if need be, so that the writing is the lighter."""
    contrast: Floats
    """How far each pixel stands out from the background; 0 in the clutter."""
    clutter: Mask
    """The columns of whatever is too large for writing: chips, an avatar, a frame."""


def subtract_background(grey: Floats, is_light: bool | None) -> Foreground:
    """The background is whatever runs on for longer than a glyph does.

    If the writing is taken for dark when it is light, it stays in that background as a block. So
    where it is not known which it is, the smoother background tells.
    """
    if is_light is not None:
        return _light_foreground(grey if is_light else -grey, is_known=True)[0]
    light, light_steps = _light_foreground(grey)
    dark, dark_steps = _light_foreground(-grey)
    clear = ~dilate(light.clutter[None], 3)[0]
    if light_steps[clear].sum() <= dark_steps[clear].sum() + FAINTEST:
        return light
    return dark


def peak_level(values: Floats) -> float:
    """The level of the strongest ink, which a few outliers do not sway."""
    strong = values[values >= values.max() / 2]
    return float(np.sort(strong)[len(strong) * 9 // 10])


def _light_foreground(grey: Floats, is_known: bool = False) -> tuple[Foreground, Floats]:
    """With how much the background changes down each column."""
    rows = len(grey)
    # A patch that reaches an end of the box is taken to run on.
    extended = np.pad(grey, ((0, 0), (rows, rows)), "minimum", stat_length=rows)
    kernel = np.ones((1, 2 * rows + 1), np.uint8)
    background = np.asarray(cv2.morphologyEx(extended, cv2.MORPH_OPEN, kernel), "f4")[:, rows:-rows]
    contrast = grey - background
    steps = np.abs(np.diff(background, axis=0)).sum(axis=0)
    clutter = _clutter(contrast)
    if is_known and (uneven := steps > 2 * FAINTEST).any():
        # A row of chips runs on too, but it is not even, as a patch is.
        floor = np.quantile(background, 0.2, axis=1)[:, None]
        clutter = _clutter(np.where(uneven, grey - floor, contrast))
    contrast[:, clutter] = 0
    return Foreground(grey, contrast, clutter), steps


def _clutter(contrast: Floats) -> Mask:
    rows, columns = contrast.shape
    clutter = np.zeros(columns, bool)
    reached = 0
    for blob in find_blobs(contrast > max(FAINTEST, INKED * peak_level(contrast)))[1]:
        if _is_too_large(blob, rows):
            # No writing fits in a sliver between two such things, or at the end of the box.
            start = blob.box.x - 2 if blob.box.x - reached > 0.7 * rows else reached
            clutter[start : blob.box.right + 2] = True
            reached = max(reached, blob.box.right)
    if reached and columns - reached <= 0.7 * rows:
        clutter[reached:] = True
    return clutter


def _is_too_large(blob: Blob, rows: int) -> bool:
    _, y, width, height = blob.box
    crosses = y == 0 or y + height == rows
    is_disc = crosses and min(width, height) >= 0.7 * rows and blob.area >= 0.5 * width * height
    return is_disc or height >= _SPANNING * rows
