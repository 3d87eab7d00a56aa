"""Finds the line of writing in a box, whatever its colour, and leaves out what lies beside it."""

from typing import NamedTuple

import numpy as np

from glyphs.blobs import Blob, Labels, find_blobs
from glyphs.fields import Grid
from glyphs.geometry import Box, Floats, Pixels
from glyphs.section import Colour

LUMA = np.array([0.3, 0.55, 0.15], np.float32)

_FAINTEST = 30  # grey levels between writing and its background
_INKED = 0.4  # of the strongest ink
_SHORTEST = 5  # pixels
_SPANNING = 0.9  # of the box's height
_OFF_GRID = 3  # pixels
_SAME_HUE = 0.985  # cosine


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
    if np.ptp(grey) < _FAINTEST:
        return None
    grey, relief = _lift(grey, ink)
    clutter = _clutter(relief)
    relief[:, clutter] = 0
    if (peak := _peak(relief)) < _FAINTEST:
        return None
    # On a lighter patch of background the same ink stands out less.
    ground = grey - relief
    level = np.median(grey[relief >= 0.9 * peak])
    strength = relief / np.clip(level - ground + 0.05 * peak, 0.33 * peak, peak)
    labels, blobs = find_blobs(strength > _INKED)
    blobs, (top, bottom) = _writing(blobs, labels, strength, grid)
    if not blobs:
        return None

    chosen = np.isin(labels, [blob.label for blob in blobs])
    near = _spread(_spread(chosen.astype(np.float32), 3, 0), 3, 1) > 0
    full = _peak(strength * chosen)
    tight = Box.around(blob.box for blob in blobs)
    colour = crop[chosen & (strength > 0.7 * full)].mean(axis=0)
    if ink and not _same_hue(colour, ink, np.median(crop[~near], axis=0)):
        return None
    rows, columns = tight.grown(max(2, (bottom - top) // 4)).slices
    coverage = np.minimum(strength * near / full, 1)[rows, columns]
    plain = np.clip((grey - np.median(ground[chosen])) / (peak * full), 0, 1)[rows, columns]
    box = Box(columns.start, rows.start, *coverage.shape[::-1])
    hidden = np.pad(clutter, 1, constant_values=True)
    return Line(
        coverage,
        box,
        (round(colour[0]), round(colour[1]), round(colour[2])),
        plain.astype(np.float32),
        [blob.box.moved(-box.x, -box.y) for blob in blobs],
        (top - box.y, bottom - box.y),
        bool(hidden[tight.x : tight.right + 2].any()),
    )


def _lift(grey: Floats, ink: Colour | None) -> tuple[Floats, Floats]:
    """The crop with its writing light, and how far each pixel stands out from the background.

    The background is whatever runs on for longer than a glyph does. Taken for the wrong way round,
    the writing itself is left in it as a slab, so the smoother background is the right one.
    """
    span = 2 * len(grey) + 1
    sides = [grey, -grey]
    if ink and abs(lighter := float(ink @ LUMA) - 128) > 2 * _FAINTEST:
        sides = [grey if lighter > 0 else -grey]
    grounds = [(side, _ground(side, span)) for side in sides]
    side, ground = min(grounds, key=lambda pair: float(np.abs(np.diff(pair[1], axis=0)).sum()))
    return side, side - ground


def _ground(grey: Floats, span: int) -> Floats:
    """Each row less its peaks narrower than `span`. What reaches an end is taken to run on."""
    extended = np.pad(grey, ((0, 0), (span // 2, span // 2)), "edge")
    return _spread(-_spread(-extended, span, 1), span, 1)[:, span // 2 : -(span // 2)]


def _spread(values: Floats, span: int, axis: int) -> Floats:
    """The greatest value within an odd span."""
    values = values.swapaxes(0, axis)
    values = values[np.arange(-(span // 2), len(values) + span // 2).clip(0, len(values) - 1)]
    covered = 1
    while covered < span:
        step = min(covered, span - covered)
        values = np.maximum(values[:-step], values[step:])
        covered += step
    return np.asarray(values.swapaxes(0, axis))


def _peak(relief: Floats) -> float:
    strong = relief[relief >= relief.max() / 2]
    return float(np.sort(strong)[len(strong) * 9 // 10])


def _clutter(relief: Floats) -> np.ndarray:
    """The columns of whatever is too tall for writing: chips, an avatar, a frame."""
    columns = np.zeros(relief.shape[1], bool)
    for blob in find_blobs(relief > max(_FAINTEST, _INKED * _peak(relief)))[1]:
        if blob.box.height >= _SPANNING * len(relief):
            columns[max(0, blob.box.x - 1) : blob.box.right + 1] = True
    return columns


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
    if not glyphs:
        return [], (0, 0)
    top = sorted(blob.box.y for blob in glyphs)[len(glyphs) // 3]
    bottom = sorted(blob.box.bottom for blob in glyphs)[len(glyphs) // 2]
    size = bottom - top

    runs: list[list[Blob]] = []
    reached = -width
    for blob in blobs:
        box = blob.box
        at_edge = box.y == 0 or box.bottom == height
        leeway = 0 if at_edge else size / 2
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
        and max(strength[blob.box.slices].max() for blob in run) > 0.65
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


def _same_hue(colour: Floats, ink: Colour, paper: Floats) -> bool:
    seen, wanted = colour - paper, ink - paper
    return bool(seen @ wanted >= _SAME_HUE * np.linalg.norm(seen) * np.linalg.norm(wanted))
