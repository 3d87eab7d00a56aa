"""Blurs, and masks made from pictures."""

import numpy as np

from glyphs.image.blobs import Mask
from glyphs.image.geometry import Colour, Floats
from glyphs.image.opencv import cv2


def blur(picture: Floats, share: float, second_share: float | None = None) -> Floats:
    """Each pixel gives a share to each neighbour, or another share along the second axis."""
    first, second = (
        np.array([part, 1 - 2 * part, part], np.float32)
        for part in (share, share if second_share is None else second_share)
    )
    return np.asarray(cv2.sepFilter2D(picture, -1, second, first, borderType=cv2.BORDER_CONSTANT))


def denoise(picture: Floats) -> Floats:
    """The mean of every two by two pixels, so a row and a column fewer."""
    return np.asarray(cv2.blur(picture, (2, 2))[1:, 1:])


def dilate(mask: Mask, pixels: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0)


def is_near(pixels: np.ndarray, colour: Floats | Colour, distance: float) -> Mask:
    """Which pixels lie within a distance of the colour, as points in RGB."""
    offsets = pixels - np.asarray(colour, np.float32)
    return np.asarray(np.einsum("...k,...k->...", offsets, offsets) < distance**2)
