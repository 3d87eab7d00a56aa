"""Finds opaque upright rectangles in a picture, which is the shape of any window or tooltip."""

from collections.abc import Iterator

import numpy as np

from glyphs.image.blobs import Mask, find_blobs
from glyphs.image.geometry import Box, Pixels, bounds

GRID = 4
"""Pixels between the points at which pictures are compared."""
SAME = 12
"""Levels by which one colour may vary."""

_SIDE = 0.7  # of its length shows a step
_ALONG = 32  # points of a side that are looked at, at most
_OUTWARDS, _INWARDS = GRID, 14  # pixels by which a side is sought; a shadow changes more
_FILLED, _FULL = 0.45, 0.95  # of the points
_PLAIN_RIM = 0.85


def differs(one: Pixels, other: Pixels) -> Mask:
    apart = np.maximum(one, other) - np.minimum(one, other)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]) > SAME)


def rectangles(picture: Pixels, points: Mask) -> Iterator[Box]:
    """Those that some of the grid's `points` outline."""
    # Writing, which is most of what changes at a table, leaves no block of three by two points.
    pairs = points[1:] & points[:-1]
    blocks = pairs[:, 2:] & pairs[:, 1:-1] & pairs[:, :-2]
    if not blocks.any():
        return
    rows = np.flatnonzero(points.any(axis=1))
    top = int(rows[0])
    points, blocks = points[top : rows[-1] + 1], blocks[top:]
    labels, blobs = find_blobs(points)
    for label, box, area in blobs:
        if area < 6 or not blocks[box.slices].any():
            continue
        roughs = [box]
        # Play that touches a window joins its blob, and what it hides may be of its own colour.
        if area < _FULL * box.area:
            roughs.append(_core(labels[box.slices] == label).moved(box.x, box.y))
        for rough in dict.fromkeys(roughs):
            is_filled = np.count_nonzero(points[rough.slices]) > _FILLED * rough.area
            if is_filled and (found := _outlined(picture, rough.moved(0, top))):
                yield found
                break


def sides_shown(picture: Pixels, box: Box) -> int:
    """How many of a box's sides lie on a step in the picture, give or take a pixel."""
    return sum(_side(*view, 2, 2) is not None for view in _from_each_side(picture, box))


def is_plate(picture: Pixels, box: Box) -> bool:
    """Whether a plain rectangle lies exactly here. A pattern has steps everywhere."""
    if not bounds(picture).contains(box):
        return False
    return sides_shown(picture, box) == 4 and background(picture, box) is not None


def background(picture: Pixels, box: Box) -> Pixels | None:
    """The colour just inside a box's sides, if that is one colour."""
    for inset in (3, 2, 5):
        inner = picture[box.grown(-inset).slices]
        if min(inner.shape[:2]) >= 2:
            rim = np.concatenate((inner[0], inner[-1], inner[:, 0], inner[:, -1]))
            colour: Pixels = np.sort(rim, axis=0)[len(rim) // 2]
            if 1 - differs(rim, colour).mean() >= _PLAIN_RIM:
                return colour
    return None


def _core(blob: Mask) -> Box:
    """Without the rows and columns that are much shorter than most."""
    lengths = blob.sum(axis=1)
    rows = np.flatnonzero(lengths >= 0.7 * np.sort(lengths)[len(lengths) * 4 // 5])
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(blob[top:bottom].mean(axis=0) >= 0.6)
    if not len(columns):
        return Box(0, 0, 0, 0)
    return Box(int(columns[0]), top, int(columns[-1] - columns[0]) + 1, bottom - top)


def _outlined(picture: Pixels, points: Box) -> Box | None:
    rough = Box(GRID * points.x, GRID * points.y, *(GRID * (n - 1) + 1 for n in points[2:]))
    insets = []
    for view, box in _from_each_side(picture, rough):
        inwards = min(_INWARDS, box.height // 3)
        if (inset := _side(view, box, _OUTWARDS, inwards)) is None:
            return None
        insets.append(inset)
    top, bottom, left, right = insets
    size = rough.width - left - right, rough.height - top - bottom
    return Box(rough.x + left, rough.y + top, *size).clipped(bounds(picture))


def _from_each_side(picture: Pixels, box: Box) -> Iterator[tuple[Pixels, Box]]:
    """The picture and the box, turned so that its top, bottom, left and right side is on top."""
    turned = picture.swapaxes(0, 1), Box(box.y, box.x, box.height, box.width)
    for view, part in ((picture, box), turned):
        yield view, part
        yield view[::-1], part._replace(y=len(view) - part.bottom)


def _side(picture: Pixels, box: Box, outwards: int, inwards: int) -> int | None:
    """How far below the box's top the first straight step is. The picture's edge is one."""
    corner, start = box.width // 10, max(0, box.y - outwards - 1)
    strip = picture[
        start : max(0, box.y + inwards + 2), max(0, box.x + corner) : box.right - corner
    ]
    if len(strip) > 2 and strip.size:
        # Over two pixels, since scaling and video blur a step.
        strip = np.ascontiguousarray(strip[:, :: 1 + strip.shape[1] // _ALONG])
        rows = np.flatnonzero(differs(strip[2:], strip[:-2]).sum(axis=1) >= _SIDE * strip.shape[1])
        if len(rows):
            return int(rows[0]) + start + 2 - box.y
    return -box.y if 0 <= box.y < min(GRID, outwards) else None
