"""Reads the face of a card of any deck, given where its rank is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glyphs.discover.ink import Glyph, lone_glyph
from glyphs.discover.parts import FoundLine
from glyphs.discover.scene import Face
from glyphs.discover.shapes import RANKS, SUITS, cut_index
from glyphs.discover.writing import read_rank
from glyphs.image.geometry import Box, Floats, Pixels, bounds
from glyphs.image.opencv import cv2
from glyphs.ocr.networks import open_network, softmax

_CERTAIN, _SURE = 0.95, 0.8
_VIVID = 40  # levels
_LOOKS = (0, 0, 1), (-0.1, 0, 0.9), (0.1, 0, 1.12), (0, -0.1, 1.06), (0, 0.1, 0.95)
"""Shifts, in heights of the rank, and sizes. A reading must hold in them all."""


def read_face(picture: Pixels, rank: FoundLine, needs_both: bool = False) -> Face | None:
    """None if it is no card after all. With `needs_both`, the recogniser must see its rank too."""
    middle = complex((rank.left + rank.right) / 2, rank.y)
    if _odds(picture, middle, rank.height, _LOOKS[:1])[0][-1] > _CERTAIN:
        return None
    places = [(middle, rank.height)]
    if glyph := lone_glyph(picture, rank):
        places.append((glyph.box.middle, min(glyph.box.height, 1.15 * rank.height)))
    ranks, suits = _odds(picture, *places[0])
    if ranks[-1] > 0.5:
        return None
    corner, size = middle - complex(rank.height, rank.height) / 2, round(rank.height)
    box = Box(round(corner.real), round(corner.imag), size, size)
    written, allowed = read_rank(picture, rank, glyph), _suits_by_colour(picture, box, glyph)
    card = _card(ranks, suits, written, needs_both)
    for place in places[1:] if not card else ():
        card = _card(*_odds(picture, *place), written, needs_both)
    strength = contrast(picture, box.grown(size // 4), size // 2)
    return Face(box, card if card and card[1] in allowed else None, strength)


def _odds(
    picture: Pixels, middle: complex, height: float, looks: Sequence[Sequence[float]] = _LOOKS
) -> tuple[Floats, Floats]:
    """Of each rank and of no card, and of each suit."""
    cuts = [
        cut_index(picture, middle.real + x * height, middle.imag + y * height, height * size)
        for x, y, size in looks
    ]
    network = open_network(Path(__file__).with_name("card.onnx"))
    scores = np.split(network.run(None, {"pixels": np.stack(cuts)})[0], [len(RANKS) + 1], axis=1)
    ranks, suits = (softmax(part, axis=1).mean(axis=0) for part in scores)
    return ranks, suits


def _card(ranks: Floats, suits: Floats, written: tuple[str, float], needs_both: bool) -> str | None:
    # The recogniser errs in other ways. It seldom misses a number, but often a lone letter.
    read = written[0] if written[1] >= _CERTAIN else ""
    ranks = ranks * [*(10 if own == read else 1 if own in "JQKA" else 0.1 for own in RANKS), 1]
    best = int(ranks[:-1].argmax())
    agrees = written[0] == RANKS[best] or not (read or needs_both)
    is_sure = agrees and ranks[best] >= _CERTAIN * ranks.sum() and suits.max() >= _SURE
    return RANKS[best] + SUITS[suits.argmax()] if is_sure else None


def read_face_at(picture: Pixels, box: Box) -> Face | None:
    """In the box of an earlier `Face`. None unless it is read."""
    x, y, half = box.middle.real, box.middle.imag, 0.45 * box.height
    face = read_face(
        picture, FoundLine(x - half, x + half, y, box.height, 0, np.zeros(0, "f")), True
    )
    return face if face and face.card else None


def _suits_by_colour(picture: Pixels, rank: Box, glyph: Glyph | None) -> str:
    """What decks agree on. The network may guess at a suit that something covers."""
    pixels = picture[rank.clipped(bounds(picture)).slices].reshape(-1, 3).astype(int)
    if len(pixels) < 10:
        return ""
    ordered, tenth = pixels[pixels.sum(axis=1).argsort()], len(pixels) // 10
    dark, pale = (np.median(part, axis=0) for part in (ordered[:tenth], ordered[-tenth:]))
    dark, pale = sorted(glyph.colours, key=np.sum) if glyph else (dark, pale)
    red, green, blue = colour = max(dark, pale, key=np.ptp)
    if green > max(red, blue) + _VIVID:
        return "c"
    if blue > max(red, green) + _VIVID:
        return "cd"
    if red > max(green, blue) + 2 * _VIVID:
        return "dh"
    is_plain = (pale - dark).min() > 3 * _VIVID  # thin or dimmed ink has little colour
    return "cs" if is_plain and np.ptp(colour) < _VIVID / 3 else SUITS


def contrast(picture: Pixels, box: Box, reach: int) -> int:
    """Across the stronger of its edges, which are up to `reach` pixels wide."""
    if not (pixels := picture[box.slices]).size:
        return 0
    edges = cv2.morphologyEx(
        pixels, cv2.MORPH_GRADIENT, np.ones((max(3, reach | 1),) * 2, np.uint8)
    )
    return int(np.percentile(edges.max(axis=2), 88))
