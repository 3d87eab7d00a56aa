"""Reads the face of a card of any deck, given where its rank is."""

from pathlib import Path

import numpy as np

from glyphs.discover.parts import FoundLine
from glyphs.discover.scene import Face
from glyphs.discover.shapes import RANKS, SUITS, cut_index
from glyphs.image.geometry import Box, Pixels
from glyphs.ocr.networks import open_network, softmax

_SURE = 0.85
_LOOKS = (0, 0, 1), (-0.1, 0, 0.9), (0.1, 0, 1.12), (0, -0.1, 1.06), (0, 0.1, 0.95)
"""Shifts, in heights of the rank, and sizes. A reading must hold in them all."""


def read_face(picture: Pixels, rank: FoundLine) -> Face | None:
    """None if it is no card after all."""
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
    card = RANKS[ranks[:-1].argmax()] + SUITS[suits.argmax()]
    box = Box(round(x - height / 2), round(y - height / 2), round(height), round(height))
    return Face(box, card if min(ranks.max(), suits.max()) >= _SURE else None, light(picture, box))


def light(picture: Pixels, box: Box) -> int:
    levels = picture[box.slices].max(axis=2)
    return int(np.percentile(levels, 90)) if levels.size else 0
