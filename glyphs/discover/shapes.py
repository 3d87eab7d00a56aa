"""What the two networks take and give. Training and reading must agree on all of it."""

from enum import IntEnum

import numpy as np

from glyphs.image.geometry import Pixels
from glyphs.image.opencv import cv2


class Part(IntEnum):
    """What the table network calls each place of a picture."""

    NOTHING = 0
    RANK = 1
    """The first rank on a card's face."""
    BACK = 2
    BUTTON = 3
    NAME = 4
    STACK = 5
    BET = 6
    TOTAL = 7
    POT = 8
    """The amount beside the chips that have been swept in."""
    OTHER = 9
    """Any other writing."""


WRITTEN = Part.NAME, Part.STACK, Part.BET, Part.TOTAL, Part.POT, Part.OTHER
MEASURES = 5
"""After the parts' scores, a cell on a rank or a line gives these, in cells: how far its left and
right ends are, up to `FARTHEST`; how far down its middle is; the log of its digits' height; and a
score for its being partly covered."""
FARTHEST = 3


CELL = 4
"""The table network answers once for each square of this many pixels."""
LONG_SIDE, SHORT_SIDE = 704, 480
"""Of the tables that it was trained on."""
RANKS, SUITS = "23456789TJQKA", "cdhs"

_RANK_HEIGHT = 16
_INDEX_SIZE = 56, 72
_RANK_AT = 20, 14


def cut_index(picture: Pixels, x: float, y: float, height: float, tilt: float = 0) -> Pixels:
    """What the card network is shown of a card whose rank has this middle and height."""
    scale = _RANK_HEIGHT / height
    left, top = x - _RANK_AT[0] / scale, y - _RANK_AT[1] / scale
    size = tuple(max(1, round(side / scale)) for side in _INDEX_SIZE)
    shift = cv2.getRotationMatrix2D((x, y), tilt, 1) @ [[1, 0, left], [0, 1, top], [0, 0, 1]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(picture, shift, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(cut, _INDEX_SIZE, interpolation=method), np.uint8)
