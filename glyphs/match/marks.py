"""Tells marks by their colour: the dealer button, action icons, the backs of cards."""

from collections.abc import Iterable

import numpy as np

from glyphs.image.blobs import Mask
from glyphs.image.geometry import Pixels
from glyphs.profile.fields import MarkSpec
from glyphs.profile.section import Colour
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
    coloured = _near(crop, mark.colour)
    if mark.disc is None:
        return float(coloured.mean())
    width, height = mark.disc
    if coloured.sum() < _DOUBTFUL * mark.share * _MIDDLE**2 * width * height * np.pi / 4:
        return 0.0
    # The colour of the edge must stop where the disc does: a pip on a card is no button.
    edged = np.pad(_near(crop, mark.rim) if mark.rim else coloured, _SURROUND)
    y, x = np.ogrid[: height + 2 * _SURROUND, : width + 2 * _SURROUND]
    radius = np.hypot((2 * x - x.max()) / width, (2 * y - y.max()) / height)
    middle = _shares(np.pad(coloured, _SURROUND), radius < _MIDDLE)
    edge = _shares(edged, (radius > 0.7) & (radius < 0.92)) - _shares(edged, radius > 1.1)
    return float((middle * (edge > 0.45)).max())


def _near(crop: Pixels, colour: Colour) -> Mask:
    offsets = crop - np.array(colour, np.float32)
    return np.asarray(np.einsum("ijk,ijk->ij", offsets, offsets) < _NEAR**2)


def _shares(mask: Mask, stencil: Mask) -> np.ndarray:
    """How much of a stencil the mask fills, for each place at which the stencil fits."""
    spectrum = np.fft.rfft2(mask) * np.fft.rfft2(stencil[::-1, ::-1], mask.shape)
    sums = np.fft.irfft2(spectrum, mask.shape)[stencil.shape[0] - 1 :, stencil.shape[1] - 1 :]
    return np.asarray(sums / stencil.sum())
