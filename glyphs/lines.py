"""Finds the line of writing in a box, whatever its colour, and leaves out what lies beside it."""

from typing import NamedTuple

import numpy as np

from glyphs.blobs import Blob, Labels, Mask, find_blobs
from glyphs.fields import Grid
from glyphs.geometry import Box, Floats, Pixels, bounds
from glyphs.relief import FAINTEST, INKED, lift, peak, spread
from glyphs.section import Colour

LUMA = np.array([0.3, 0.55, 0.15], np.float32)

_SHORTEST = 5  # pixels
_SOLID = 0.7
_CLEARANCE = 2  # pixels, beyond those that clutter is grown by
_OFF_GRID = 3  # pixels
_OTHER_HUE = 0.45  # radians between colours, seen from the background's


class Line(NamedTuple):
    coverage: Floats
    """How much of each pixel in `box` the writing covers, from 0 to 1."""
    box: Box
    """In the crop: the writing, and a margin as far as the crop allows."""
    ink: Colour
    plain: Floats
    """As `coverage`, but with nothing cleaned away."""
    blobs: list[Box]
    """The separate strokes, in `box`, from left to right."""
    rows: tuple[int, int]
    """In `box`: the top and the bottom of the usual glyph."""
    is_cut: bool
    """Whether more of it may be hidden, by the edge of the crop or by what lies beside it."""


def find_line(crop: Pixels, ink: Colour | None = None, grid: Grid | None = None) -> Line | None:
    """None if the crop holds no writing, or none in the hue of `ink`."""
    grey = crop @ LUMA
    if np.ptp(grey) < FAINTEST:
        return None
    lightness = float(ink @ LUMA) - 128 if ink else 0
    grey, relief, clutter = lift(grey, lightness > 0 if abs(lightness) > 2 * FAINTEST else None)
    if (contrast := peak(relief)) < FAINTEST:
        return None
    # On a lighter patch of background the same ink stands out less.
    ground = grey - relief
    level = float(np.median(grey[relief >= 0.9 * contrast]))
    room = np.clip(level - ground + 0.05 * contrast, 0.33 * contrast, contrast, dtype=np.float32)
    strength = np.divide(relief, room, dtype=np.float32)
    for end in (strength[:, 0], strength[:, -1]):
        end[end < _SOLID] = 0  # the blurred edge of a frame just outside the box
    labels, blobs = find_blobs(strength > INKED)
    blobs, (top, bottom) = _writing(blobs, labels, strength, grid)
    if not blobs:
        return None

    chosen = np.isin(labels, [blob.label for blob in blobs])
    near = spread(spread(chosen.astype(np.float32), 3, 0), 3, 1) > 0
    full = peak(strength * chosen)
    tight = Box.around(blob.box for blob in blobs)
    colour = crop[chosen & (strength > _SOLID * full)].mean(axis=0)
    rows, columns = tight.grown(max(2, (bottom - top) // 4)).slices
    if ink and not _same_hue(crop[rows, columns], near[rows, columns], ink):
        return None
    coverage = np.minimum(strength * near / full, 1)[rows, columns]
    plain = np.clip((grey - np.median(ground[chosen])) / (contrast * full), 0, 1)[rows, columns]
    box = Box(columns.start, rows.start, *coverage.shape[::-1])
    strangers = clutter | ((strength > _SOLID) & ~near)[top:bottom].any(axis=0)
    beside = strangers[tight.grown(_CLEARANCE).slices[1]]
    is_inside = bounds(crop).contains(Box(tight.x - 2, top - 1, tight.width + 4, bottom - top + 2))
    return Line(
        coverage,
        box,
        (round(colour[0]), round(colour[1]), round(colour[2])),
        plain.astype(np.float32),
        [blob.box.moved(-box.x, -box.y) for blob in blobs],
        (top - box.y, bottom - box.y),
        bool(beside[:_CLEARANCE].any() or beside[-_CLEARANCE:].any())
        or not is_inside
        or tight.height > 1.7 * (bottom - top),
    )


def _writing(
    blobs: list[Blob], labels: Labels, strength: Floats, grid: Grid | None
) -> tuple[list[Blob], tuple[int, int]]:
    """The blobs that belong to the line, and its rows."""
    height, width = labels.shape
    glyphs = [
        blob
        for blob in blobs
        if blob.box.height >= _SHORTEST and blob.box.y > 0 and blob.box.bottom < height
    ]
    at_edge = [b for b in blobs if b.box.height >= 0.55 * height and b not in glyphs]
    if len(at_edge) > len(glyphs) + 1:
        glyphs += at_edge
    if not glyphs:
        return [], (0, 0)
    top = sorted(blob.box.y for blob in glyphs)[len(glyphs) // 3]
    bottom = sorted(blob.box.bottom for blob in glyphs)[len(glyphs) // 2]
    size = bottom - top

    runs: list[list[Blob]] = []
    reached = -width
    for blob in blobs:
        box = blob.box
        leeway = 0 if box.y == 0 or box.bottom == height else size / 2
        if not top - leeway < box.y + box.height / 2 < bottom + leeway:
            continue
        if box.x - reached > 0.8 * size:
            runs.append([])
        runs[-1].append(blob)
        reached = max(reached, box.right)
    kept = [
        blob
        for run in runs
        if any(_is_glyph(blob, size, width) for blob in run if blob in glyphs)
        and max(strength[blob.box.slices].max() for blob in run) > _SOLID
        and (grid is None or _is_on(grid, Box.around(blob.box for blob in run)))
        for blob in run
    ]
    return kept, (top, bottom)


def _is_on(grid: Grid, box: Box) -> bool:
    first, step = grid
    steps = ((box.x if step > 0 else box.right) - first) / step
    return abs((steps - round(steps)) * step) <= _OFF_GRID


def _is_glyph(blob: Blob, size: int, width: int) -> bool:
    box = blob.box
    at_one_end = (box.x == 0 or box.right == width) and box.width < size
    return box.height >= 0.6 * size and not at_one_end


def _same_hue(patch: Pixels, near: Mask, ink: Colour) -> bool:
    """Judged by all that the writing adds to its background, which blur does not change."""
    paper = np.median(patch[~near], axis=0) if not near.all() else patch[0, 0].astype(np.float64)
    seen, wanted, white = patch.mean(axis=(0, 1)) - paper, ink - paper, 255 - paper
    off = _angle(seen, wanted)
    return off <= _OTHER_HUE and (_angle(wanted, white) < 0.08 or off <= 1.3 * _angle(seen, white))


def _angle(one: Floats, other: Floats) -> float:
    lengths = float(np.linalg.norm(one) * np.linalg.norm(other))
    return float(np.arccos(np.clip(one @ other / max(lengths, 1e-6), -1, 1)))
