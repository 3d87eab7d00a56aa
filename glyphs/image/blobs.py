"""Splits a mask into its connected parts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Box
from glyphs.image.opencv import cv2

Mask = NDArray[np.bool_]


class Blob(NamedTuple):
    label: int
    box: Box
    area: int


def find_blobs(mask: Mask) -> tuple[np.ndarray, list[Blob]]:
    """Each pixel's label, 0 outside the mask, and the blobs from left to right. Corners connect."""
    if not mask.any():  # OpenCV crashes on a picture without pixels
        return np.zeros(mask.shape, np.int32), []
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    blobs = [Blob(label, Box(*box), area) for label, (*box, area) in enumerate(stats.tolist())]
    return labels, sorted(blobs[1:], key=lambda blob: blob.box)
