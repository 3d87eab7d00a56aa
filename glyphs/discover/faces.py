"""Reads the face of a card of any deck, given where its rank is."""

from pathlib import Path

import numpy as np

from glyphs.discover.parts import FoundLine
from glyphs.discover.scene import Face
from glyphs.discover.shapes import RANKS, SUITS, cut_index
from glyphs.discover.writing import read_rank
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.ocr.networks import open_network, softmax

_CERTAIN, _SURE = 0.95, 0.8
_VIVID = 40  # levels
_LOOKS = (0, 0, 1), (-0.1, 0, 0.9), (0.1, 0, 1.12), (0, -0.1, 1.06), (0, 0.1, 0.95)
"""Shifts, in heights of the rank, and sizes. A reading must hold in them all."""


def read_face(picture: Pixels, rank: FoundLine, needs_both: bool = False) -> Face | None:
    """None if it is no card after all. With `needs_both`, the recogniser must see its rank too."""
    x, y, height = (rank.left + rank.right) / 2, rank.y, rank.height
    cuts = [
        cut_index(picture, x + across * height, y + down * height, height * size)
        for across, down, size in _LOOKS
    ]
    network = open_network(Path(__file__).with_name("card.onnx"))
    scores = np.split(network.run(None, {"pixels": np.stack(cuts)})[0], [len(RANKS) + 1], axis=1)
    ranks, suits = (softmax(part, axis=1).mean(axis=0) for part in scores)
    if ranks[-1] > 0.5:
        return None
    box = Box(round(x - height / 2), round(y - height / 2), round(height), round(height))
    # The recogniser errs in other ways. It seldom misses a number, but often a lone letter.
    written, odds = read_rank(picture, rank)
    read = written if odds >= _CERTAIN else ""
    ranks *= [*(10 if own == read else 1 if own in "JQKA" else 0.1 for own in RANKS), 1]
    best = int(ranks[:-1].argmax())
    agrees = written == RANKS[best] or not (read or needs_both)
    is_sure = agrees and ranks[best] >= _CERTAIN * ranks.sum()
    suit = SUITS[suits.argmax()]
    is_sure &= suits.max() >= _SURE and suit in _suits_by_colour(picture, box)
    return Face(box, RANKS[best] + suit if is_sure else None, light(picture, box, 90))


def read_face_at(picture: Pixels, box: Box) -> Face | None:
    """In the box of an earlier `Face`. None unless it is read."""
    x, y, half = box.middle.real, box.middle.imag, 0.45 * box.height
    face = read_face(
        picture, FoundLine(x - half, x + half, y, box.height, 0, np.zeros(0, "f")), True
    )
    return face if face and face.card else None


def _suits_by_colour(picture: Pixels, rank: Box) -> str:
    """What decks agree on. The network may guess at a suit that something covers."""
    pixels = picture[rank.clipped(bounds(picture)).slices].reshape(-1, 3).astype(int)
    if len(pixels) < 10:
        return ""
    ordered, tenth = pixels[pixels.sum(axis=1).argsort()], len(pixels) // 10
    dark, pale = (np.median(part, axis=0) for part in (ordered[:tenth], ordered[-tenth:]))
    red, green, blue = colour = max(dark, pale, key=np.ptp)
    if green > max(red, blue) + _VIVID:
        return "c"
    if blue > max(red, green) + _VIVID:
        return "cd"
    if red > max(green, blue) + 2 * _VIVID:
        return "dh"
    is_plain = (pale - dark).min() > 3 * _VIVID  # thin or dimmed ink has little colour
    return "cs" if is_plain and np.ptp(colour) < _VIVID / 3 else SUITS


def light(picture: Pixels, box: Box, percentile: int) -> int:
    levels = picture[box.slices].max(axis=2)
    return int(np.percentile(levels, percentile)) if levels.size else 0
