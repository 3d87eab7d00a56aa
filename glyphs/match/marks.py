"""Tells marks by their colour: the dealer button, action icons, the backs of cards."""

from collections.abc import Iterable

import numpy as np

from glyphs.image.blobs import Mask
from glyphs.image.filters import is_near
from glyphs.image.geometry import Pixels
from glyphs.image.opencv import cv2
from glyphs.profile.fields import MarkSpec
from glyphs.values.readings import BLANK, Reading, Way

_NEAR = 55  # distance between colours, as points in RGB
_DOUBTFUL = 0.6  # of the share that a mark needs
_LEAD = 1.5
_MIDDLE = 0.55  # of a disc's radius
_SURROUND = 3  # pixels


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
    coloured = is_near(crop, mark.colour, _NEAR)
    if mark.disc is None:
        return float(coloured.mean())
    width, height = mark.disc
    if coloured.sum() < _DOUBTFUL * mark.share * _MIDDLE**2 * width * height * np.pi / 4:
        return 0.0
    # The colour of the edge must stop where the disc does: a pip on a card is no button.
    edged = is_near(crop, mark.rim, _NEAR) if mark.rim else coloured
    y, x = np.ogrid[: height + 2 * _SURROUND, : width + 2 * _SURROUND]
    radius = np.hypot((2 * x - x.max()) / width, (2 * y - y.max()) / height)
    middle = _share_under(coloured, radius < _MIDDLE)
    edge = _share_under(edged, (radius > 0.7) & (radius < 0.92)) - _share_under(edged, radius > 1.1)
    return float((middle * (edge > 0.45)).max())


def _share_under(mask: Mask, stencil: Mask) -> np.ndarray:
    """How much of a stencil the mask fills, for each place at which the stencil fits."""
    padded = np.pad(mask, _SURROUND).astype(np.float32)
    return cv2.matchTemplate(padded, stencil / np.float32(stencil.sum()), cv2.TM_CCORR)
