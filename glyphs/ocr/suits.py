"""Tells a suit by its colour, and by its likeness to outlines that are drawn here.

A pip is symmetrical, so whatever touches it on one side goes when it is folded on its axis. Only
its upper part is compared, since a name plate often hides its foot.
"""

from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageFilter

from glyphs.image.blobs import Mask, find_blobs
from glyphs.image.geometry import Box, Floats, Pixels

_ZOOM = 3
_INKED = 0.4
_SIDE = 16  # pixels across a pip, as it is compared
_DEPTH = 0.75  # of a pip's width: how far down it is compared
_MATCH = 0.9
_MATCH_IF_NARROW = 0.965
_LOPSIDED = 0.22  # of a pip's ink, lost in folding
_OFF_CENTRE = 0.12  # of the area's width
_LEAD = 0.36  # of what the rival lacks of a perfect match
_LEAST_LEAD = 0.012
_DRAWN = 40  # pixels across an outline


def read_suit(crop: Pixels, ink: Floats, area: Box) -> tuple[str | None, float]:
    """The suit of the topmost pip in the middle of `area`, and its likeness.

    The area is a square twice as high as the card's rank.
    """
    side = area.width * _ZOOM
    square = np.pad(ink, area.width)[area.moved(area.width, area.width).slices]
    zoomed = np.asarray(Image.fromarray(square).resize((side, side), Image.Resampling.BICUBIC))
    folded, left = _fold(zoomed)
    if not (found := _pip(folded, max(5 * _ZOOM, side // 5))):
        return None, 0.0
    box, shape = found
    upper = box._replace(height=round(_DEPTH * box.width))

    # What is left of a half-covered pip folds into some other suit.
    around = upper.grown(_ZOOM)
    lost = 1 - folded[around.slices].sum() / zoomed[around.moved(left, 0).slices].sum()
    if lost > _LOPSIDED or abs(left + (folded.shape[1] - side) / 2) > _OFF_CENTRE * side:
        return None, 0.0
    pip = Box(*(round(n / _ZOOM) for n in upper.moved(left, 0))).moved(area.x, area.y)
    printed, usual = _printed(crop[pip.slices])
    suits, shapes = _shapes()
    scores = shapes @ shape
    ranked = sorted(((float(scores[suits == suit].max()), suit) for suit in printed), reverse=True)
    (best, suit), (rival, _) = ranked[:2]
    leads = suit == usual or best - rival >= max(_LEAST_LEAD, _LEAD * (1 - rival))
    matches = best >= (_MATCH if box.width >= side / 4 else _MATCH_IF_NARROW)
    return suit if matches and leads else None, best


def _printed(pip: Pixels) -> tuple[str, str | None]:
    """The suits that decks print in a pip's ink, and the usual one if that is blue or green.

    It is judged by all the light that the pip takes from the paper, which blur does not change.
    """
    if not pip.size:
        return "schd", None
    pixels = pip.reshape(-1, 3).astype(np.float32)
    taken = np.maximum(pixels.max(axis=0) - pixels.mean(axis=0), 1)
    if (greyness := taken.min() / taken.max()) > 0.72:
        return "sc" if greyness > 0.85 else "schd", None
    return [("hd", None), ("cd", "c"), ("cd", "d")][int(taken.argmin())]


def _fold(ink: Floats) -> tuple[Floats, int]:
    """The ink that is on both sides of the best axis, and the column at which that begins."""
    height, width = ink.shape
    half = width // 3
    nearness = np.outer(np.linspace(1, 0, height), np.hanning(2 * half) ** 0.5)
    strips = [ink[:, left : left + 2 * half] for left in range(width - 2 * half + 1)]
    folds = [np.minimum(strip, strip[:, ::-1]) for strip in strips]
    left = int(np.argmax([np.vdot(fold, fold * nearness) for fold in folds]))
    return folds[left], left


def _pip(folded: Floats, narrowest: int) -> tuple[Box, Floats] | None:
    """The topmost pip's box, and its shape, ready for correlation."""
    axis = folded.shape[1] // 2
    full = folded[: len(folded) * 2 // 3, axis - _ZOOM : axis + _ZOOM].max()
    labels, blobs = find_blobs(folded > max(0.15, 0.6 * _INKED * full))
    central = [b for b in blobs if b.box.x < axis < b.box.right and b.box.height >= 4 * _ZOOM]
    if not central:
        return None
    first = min(central, key=lambda blob: blob.box.y)
    # A club's leaves may hang by threads too fine to see.
    leaves = [
        b
        for b in blobs
        if b.box.y > first.box.y
        and 0 <= abs(b.box.x + b.box.width / 2 - axis) - b.box.width / 2 <= _ZOOM
    ]
    own = folded * np.isin(labels, [blob.label for blob in (first, *leaves)])
    solid = own > _INKED * full
    reaches = np.where(solid.any(axis=1), axis - solid.argmax(axis=1), 0)
    top = int(np.argmax(reaches > 0))
    # It ends at its stem, or where something wider than any pip begins.
    widest = np.maximum.accumulate(reaches)
    down = np.arange(len(reaches)) - top
    ends = (down > 1.2 * widest) & ((reaches < 0.6 * widest) | (down > 2.2 * widest))
    ends &= 2 * widest >= narrowest
    bottom = int(ends.argmax()) if ends.any() else len(ends)
    if 2 * (reach := int(widest[bottom - 1])) < narrowest:
        return None
    box = Box(axis - reach, top, 2 * reach, bottom - top)
    window = (box.x, top, box.right, top + round(_DEPTH * box.width))
    upper = Image.fromarray(own).crop(window).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    shape = np.asarray(upper).ravel()
    shape = shape - shape.mean()
    return box, shape / max(float(np.linalg.norm(shape)), 1e-3)


@cache
def _shapes() -> tuple[np.ndarray, Floats]:
    """Every outline, squat and tall, sharp and blurred; and the suit of each."""
    suits, shapes = [], []
    for (suit, mask), tallness in product(_outlines(), (0.92, 1.05, 1.2, 1.35)):
        height = round(_DRAWN * tallness)
        sized = Image.fromarray(mask).convert("L").resize((_DRAWN, height))
        page = sized.crop((-8, -8, _DRAWN + 8, height + 8))
        for blur in (0.8, 2, 3.3):
            blurred = np.asarray(page.filter(ImageFilter.GaussianBlur(blur))) / np.float32(255)
            if found := _pip(blurred, _DRAWN * 2 // 3):
                suits.append(suit)
                shapes.append(found[1])
    return np.array(suits), np.array(shapes)


def _outlines() -> list[tuple[str, Mask]]:
    """A few cuts of each suit. `x` runs from the axis to 1 at either side, `y` from 0 down to 1."""
    y, x = (np.mgrid[: 2 * _DRAWN, : 2 * _DRAWN] + 0.5) / (2 * _DRAWN)
    x = np.abs(2 * x - 1)

    def oval(at_x: float, at_y: float, across: float, down: float) -> Mask:
        return np.asarray(((x - at_x) / across) ** 2 + ((y - at_y) / down) ** 2 <= 1)

    def heart(y: np.ndarray, lobe: float, fullness: float) -> Mask:
        lobes = ((x - 0.44) / 0.56) ** 2 + ((y - lobe) / lobe) ** 2 <= 1
        taper = np.clip((1 - y) / (1 - 1.45 * lobe), 0, 1) ** fullness
        return np.asarray(lobes | ((y > lobe) & (x < 0.94 * taper)))

    def club(leaf: float, low: float, core: float) -> Mask:
        leaves = oval(0, leaf / 2, leaf, leaf / 2) | oval(1 - leaf, low, leaf, leaf / 2)
        neck: Mask = (x < core) & (y > 0.2) & (y < low)
        return leaves | oval(0, low, 0.5, core / 2) | neck

    stem = (y > 0.5) & (x < 0.08 + 0.3 * np.clip((y - 0.7) / 0.3, 0, 1) ** 2)
    outlines = [("d", x**power + np.abs(2 * y - 1) ** power <= 1.04) for power in (0.8, 0.9, 1.05)]
    for fullness in (0.8, 1.0, 1.2):
        outlines += [("h", heart(y, lobe, fullness)) for lobe in (0.25, 0.31)]
        outlines += [
            ("s", heart(1 - y / body, lobe, fullness) | stem)
            for body, lobe in product((0.72, 0.85), (0.2, 0.28))
        ]
    for leaf, low in ((0.38, 0.56), (0.44, 0.54), (0.44, 0.62), (0.5, 0.6), (0.54, 0.64)):
        outlines += [("c", club(leaf, low, core) | stem) for core in (0.12, 0.3)]
    return outlines
