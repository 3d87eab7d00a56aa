"""Tells a suit by its colour, and by its likeness to outlines that are drawn here."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from glyphs.geometry import Box, Floats

_ASPECTS = (0.72, 0.85, 1.0, 1.12)
_SIDE = 96  # pixels at which outlines are drawn


class Likeness(NamedTuple):
    score: float
    suit: str
    box: Box


def suits_in(colour: Floats) -> str:
    """The suits that two-colour and four-colour decks print in an ink."""
    red, green, blue = colour.tolist()
    if max(red, green, blue) - min(red, green, blue) < 40:
        return "sc"
    return "hd" if red > max(green, blue) else "cd"


def likenesses(ink: Floats, suits: str, centres: Box, heights: range) -> list[Likeness]:
    """For each suit, the best match that has its centre in `centres`; the best first."""
    best = {suit: Likeness(0.0, suit, centres) for suit in suits}
    for height in heights:
        for width in {round(height * aspect) for aspect in _ASPECTS}:
            names, shapes = _shapes(suits, width, height)
            left, top = max(0, centres.x - width // 2), max(0, centres.y - height // 2)
            area = ink[
                top : centres.bottom + (height + 1) // 2, left : centres.right + (width + 1) // 2
            ]
            if area.shape[0] < height or area.shape[1] < width:
                continue
            windows = sliding_window_view(area, (height, width))
            flat = windows.reshape(-1, height * width)
            spread = np.einsum("ij,ij->i", flat, flat) - flat.sum(axis=1) ** 2 / flat.shape[1]
            scores = shapes @ flat.T / np.sqrt(np.maximum(spread, 0.02 * flat.shape[1]))
            for suit, score, at in zip(names, scores.max(1), scores.argmax(1), strict=True):
                if score > best[suit].score:
                    y, x = divmod(int(at), windows.shape[1])
                    best[suit] = Likeness(float(score), suit, Box(left + x, top + y, width, height))
    return sorted(best.values(), reverse=True)


@cache
def _shapes(suits: str, width: int, height: int) -> tuple[str, Floats]:
    """Outlines at one size, ready for correlation, and the suit of each."""
    drawn = [(suit, outline) for suit, outline in _outlines() if suit in suits]
    sized = [outline.resize((width, height), Image.Resampling.HAMMING) for _, outline in drawn]
    shapes = np.array(sized, np.float32).reshape(len(drawn), -1)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return "".join(suit for suit, _ in drawn), shapes / np.linalg.norm(shapes, axis=1)[:, None]


@cache
def _outlines() -> list[tuple[str, Image.Image]]:
    """A few cuts of each suit. `x` runs from the axis to 1 at either side, `y` from 0 down to 1."""
    y, x = (np.mgrid[:_SIDE, :_SIDE] + 0.5) / _SIDE
    x = np.abs(2 * x - 1)

    def oval(at_x: float, at_y: float, across: float, down: float) -> np.ndarray:
        return np.asarray(((x - at_x) / across) ** 2 + ((y - at_y) / down) ** 2 <= 1)

    def heart(y: np.ndarray, lobe: float, fullness: float) -> np.ndarray:
        lobes = ((x - 0.48) / 0.52) ** 2 + ((y - lobe) / lobe) ** 2 <= 1
        taper = np.clip((1 - y) / (1 - 1.45 * lobe), 0, 1) ** fullness
        return np.asarray(lobes | ((y > lobe) & (x < 0.94 * taper)))

    def stem(foot: float) -> np.ndarray:
        return np.asarray((y > 0.5) & (x < 0.08 + foot * np.clip((y - 0.7) / 0.3, 0, 1) ** 2))

    masks = [("d", x**power + np.abs(2 * y - 1) ** power <= 1.04) for power in (0.8, 1.0)]
    masks += [("h", heart(y, lobe, full)) for lobe in (0.25, 0.31) for full in (0.85, 1.1)]
    for foot in (0.15, 0.45):
        for body in (0.8, 0.9):
            masks += [("s", heart(1 - y / body, 0.27, full) | stem(foot)) for full in (0.85, 1.1)]
        for leaf, low in ((0.4, 0.58), (0.46, 0.6), (0.48, 0.66)):
            leaves = oval(0, leaf / 2, leaf, leaf / 2) | oval(1 - leaf, low, leaf, leaf / 2)
            masks.append(("c", leaves | oval(0, 0.52, 0.3, 0.16) | stem(foot)))
    return [(suit, Image.fromarray(mask.astype(np.float32))) for suit, mask in masks]
