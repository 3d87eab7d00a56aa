"""Finds the line of writing in a box, whatever its colour, and leaves out what lies beside it."""

from typing import NamedTuple

import numpy as np

from glyphs.image.blobs import Blob, Mask, find_blobs
from glyphs.image.filters import dilate
from glyphs.image.foreground import FAINTEST, INKED, Foreground, peak_level, subtract_background
from glyphs.image.geometry import Box, Colour, Floats, Pixels, bounds

Grid = tuple[float, float]
"""The column at which a line may start, and the step to the next. Stepping left, it ends there."""

LUMA = np.array([0.3, 0.55, 0.15], np.float32)

_SHORTEST = 5  # pixels
_SOLID = 0.7  # of the strongest ink
_FAINT_ACCENT = 0.25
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
    foreground = subtract_background(grey, lightness > 0 if abs(lightness) > 2 * FAINTEST else None)
    if (contrast := peak_level(foreground.contrast)) < FAINTEST:
        return None
    strength = _strength(foreground, contrast)
    labels, blobs = find_blobs(strength > INKED)
    blobs, (top, bottom) = _writing(blobs, strength, grid)
    if not blobs:
        return None

    chosen = np.isin(labels, [blob.label for blob in blobs])
    tight = Box.around(blob.box for blob in blobs)
    for accent in _accents(strength, chosen, tight, top, bottom):
        chosen[accent.slices] = True
        tight = Box.around((tight, accent))
    near = dilate(chosen, 1)
    box = tight.grown(max(2, (bottom - top) // 4)).clipped(bounds(crop))
    if ink and not _same_hue(crop[box.slices], near[box.slices], ink):
        return None
    full = peak_level(strength * chosen)
    red, green, blue = crop[chosen & (strength > _SOLID * full)].mean(axis=0).round().astype(int)
    plain = foreground.grey - np.median((foreground.grey - foreground.contrast)[chosen])
    other_ink = (strength > _SOLID) & ~near | foreground.clutter
    body = Box(tight.x, top, tight.width, bottom - top)
    return Line(
        coverage=np.minimum(strength * near / full, 1)[box.slices],
        box=box,
        ink=(int(red), int(green), int(blue)),
        plain=np.clip(plain / (contrast * full), 0, 1, dtype=np.float32)[box.slices],
        blobs=[blob.box.moved(-box.x, -box.y) for blob in blobs],
        rows=(top - box.y, bottom - box.y),
        is_cut=_is_crowded(body, other_ink) or tight.height > 2 * body.height,
    )


def _strength(foreground: Foreground, contrast: float) -> Floats:
    """The ink in each pixel. On a lighter patch of background the same ink stands out less."""
    grey, above, _ = foreground
    level = float(np.median(grey[above >= 0.9 * contrast]))
    room = level - (grey - above) + 0.05 * contrast
    strength: Floats = np.divide(above, room.clip(contrast / 3, contrast), dtype=np.float32)
    for end in (strength[:, 0], strength[:, -1]):
        end[end < _SOLID] = 0  # the blurred edge of a frame just outside the box
    return strength


def _accents(strength: Floats, chosen: Mask, tight: Box, top: int, bottom: int) -> list[Box]:
    """Marks above the letters, which may be too faint or too high to count as strokes."""
    size = bottom - top
    above = Box(tight.x, top - size - 1, tight.width, size + 1).clipped(Box(0, 0, *chosen.T.shape))
    faint = strength[above.slices] > _FAINT_ACCENT
    if not (faint & ~chosen[above.slices]).any():
        return []
    marks = (blob.box.moved(above.x, above.y) for blob in find_blobs(faint)[1] if blob.box.y)
    return [mark for mark in marks if mark.width <= 1.2 * size and not chosen[mark.slices].any()]


def _is_crowded(body: Box, other_ink: Mask) -> bool:
    """Whether the writing comes close to the edge of its box, or ends close to something else."""
    x, y, width, height = body
    room = Box(x - _CLEARANCE, y - 1, width + 2 * _CLEARANCE, height + 2)
    if not Box(0, 0, *other_ink.shape[::-1]).contains(room):
        return True
    beside = other_ink[y : body.bottom, room.x : room.right]
    return bool(beside[:, :_CLEARANCE].any() or beside[:, -_CLEARANCE:].any())


def _writing(
    blobs: list[Blob], strength: Floats, grid: Grid | None
) -> tuple[list[Blob], tuple[int, int]]:
    """The blobs that belong to the line, and its rows."""
    height, width = strength.shape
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
    reached = 0
    for blob in blobs:
        box = blob.box
        leeway = 0 if box.y == 0 or box.bottom == height else size / 2
        if not top - leeway < box.y + box.height / 2 < bottom + leeway:
            continue
        if not runs or box.x - reached > 0.8 * size:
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
    background = patch[0, 0].astype(float) if near.all() else np.median(patch[~near], axis=0)
    seen, wanted, white = patch.mean(axis=(0, 1)) - background, ink - background, 255 - background
    off = _angle(seen, wanted)
    return off <= _OTHER_HUE and (_angle(wanted, white) < 0.08 or off <= 2 * _angle(seen, white))


def _angle(one: Floats, other: Floats) -> float:
    lengths = float(np.linalg.norm(one) * np.linalg.norm(other))
    return float(np.arccos(np.clip(one @ other / max(lengths, 1e-6), -1, 1)))
