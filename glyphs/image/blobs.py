"""Splits a mask into its connected parts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Box

Mask = NDArray[np.bool_]
Labels = NDArray[np.int32]


class Blob(NamedTuple):
    label: int
    box: Box
    area: int


def find_blobs(mask: Mask) -> tuple[Labels, list[Blob]]:
    """Each pixel's label, 0 outside the mask, and the blobs from left to right. Corners connect."""
    height, width = mask.shape
    padded = np.zeros((height, width + 2), bool)
    padded[:, 1:-1] = mask
    edges = np.flatnonzero(padded[:, 1:] != padded[:, :-1])
    starts, stops = edges[::2], edges[1::2]
    firsts = np.searchsorted(stops, starts - width - 1).tolist()
    lasts = np.searchsorted(starts, stops - width - 1, side="right").tolist()

    # Runs of pixels are joined to those that they touch in the row above.
    parents = list(range(len(starts)))
    for run, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        root = run
        for other in range(first, last):
            while parents[other] != other:
                other = parents[other]
            parents[max(root, other)] = min(root, other)
            root = min(root, other)
    for run, parent in enumerate(parents):
        parents[run] = parents[parent]

    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = np.repeat(np.array(parents, np.int32) + 1, stops - starts)
    extents: dict[int, list[int]] = {}
    for root, start, stop in zip(parents, starts.tolist(), stops.tolist(), strict=True):
        row, left = divmod(start, width + 1)
        right = left + stop - start
        x0, y0, x1, _, area = extents.get(root) or (left, row, right, row, 0)
        extents[root] = [min(x0, left), y0, max(x1, right), row + 1, area + stop - start]
    blobs = [
        Blob(root + 1, Box(x0, y0, x1 - x0, y1 - y0), area)
        for root, (x0, y0, x1, y1, area) in extents.items()
    ]
    return labels, sorted(blobs, key=lambda blob: blob.box.x)
