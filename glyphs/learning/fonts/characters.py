"""What is true of characters in any font: rough widths and heights, and which look alike."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.strip import Rows, span

_WIDTHS = {"iIl.,:;'!|": 0.3, "jftr()[]-/\\": 0.55, "mwMW@%": 1.4}
_SHORT = "cosuvwxz"  # their capitals have the same shape
_HANGING = "py"
_FULL_WIDTH = set("abdeghmnopquwADGHMNOQUW")  # some fonts draw `s` or `E` half as wide as `o`
_NARROWEST = 0.65  # of a short letter's width; anything less is a piece of one
_FAINT = 0.25
_ACCENT = 0.12  # of a short letter's height
_MISTAKEN_FOR = {
    "l": "I1", "I": "l1", "1": "lI", "|": "lI", "i": "Il",
    "0": "Oo", "O": "0oQ", "o": "O0", "S": "s$", "s": "S$",
    "j": "J", "J": "j", "k": "K", "K": "k", ".": ",-", ",": ".", "-": "_", "_": "-",
}  # fmt: skip


PAIRS = {"cl": "d", "ol": "d", "lo": "b", "rn": "m", "ri": "n", "vv": "w", "VV": "W", "''": '"'}
"""Two glyphs that can be pushed together to pass for one."""
MAYBE_AN_I = re.compile(r"(?<![A-Za-z])l|(?<=[A-Z])l(?![a-z])")
"""Where an `l` would more often be an `I`, in a font that draws them alike."""


@lru_cache(1024)
def usual_width(character: str) -> float:
    """As a share of a capital's."""
    if unicodedata.east_asian_width(character) == "W":
        return 1.5
    base = _base(character)
    usual = 1.05 if base.isupper() else 0.9
    return next((width for group, width in _WIDTHS.items() if base in group), usual)


def neighbours(character: str) -> str:
    """The characters whose glyphs differ least from this one's."""
    if character.isdigit():
        return "0123456789" + "O" * (character == "0")
    return {"l": "I", "I": "l", "O": "0Q", ".": ",-", ",": "."}.get(character, "")


def lookalikes(character: str) -> str:
    """What the recogniser may have been shown when it says this, likeliest first."""
    if character in _MISTAKEN_FOR:
        return _MISTAKEN_FOR[character]
    other = character.swapcase()
    return other if len(other) == 1 and _base(character).lower() in _SHORT + _HANGING else ""


class Sizes(NamedTuple):
    """The sizes of a typeface's letters, in pixels; 0 while they are unknown."""

    baseline: int
    short: float
    tall: float
    width: float
    """Of a short letter."""

    @classmethod
    def of(cls, rows: Rows, glyphs: Sequence[tuple[str, Floats]]) -> Self:
        short, tall = (
            [rows.above - _reach(image, 1).start for text, image in glyphs if text in group]
            for group in ("aemnr", "23456789ABDEFGHKLMNRT")
        )
        widths = [len(_reach(image, 0)) for text, image in glyphs if text in "aenos"]
        return cls(rows.above, *(median(sizes or [0]) for sizes in (short, tall, widths)))

    def allow(self, character: str, image: Floats) -> bool:
        """Whether a glyph is as wide as this character, and reaches as high and as low."""
        if character in _FULL_WIDTH and len(_reach(image, 0)) < _NARROWEST * self.width:
            return False
        if not 0 < self.short < self.tall:
            return True
        inked = _reach(image, 1)
        top, bottom = self.baseline - inked.start, self.baseline - inked.stop
        base = _base(character)
        middle = (self.short + self.tall) / 2
        is_tall = top > middle
        if base != character and bottom >= 0:
            # An accent may be too faint to measure, but it moves the centre of ink only a little.
            centre = np.average(np.arange(image.shape[1]) + 0.5, weights=image.clip(1e-6).sum(0))
            is_tall = bool(self.baseline - centre > middle / 2 + _ACCENT * self.short)
        if base.lower() in _SHORT:
            return base.isupper() == is_tall
        if base.lower() in _HANGING:
            return base.islower() == (bottom < -0.15 * self.short)
        if character in ".,":
            return top < 0.55 * self.short and bottom < 1 and (character == ",") == (bottom < 0)
        if character in "-_":
            return (character == "_") == (top < 0.25 * self.short)
        return is_tall or character not in "lI1$"


def _reach(image: Floats, axis: int) -> range:
    """Thin diagonals count, though they are no part of the core."""
    return span(image, axis, min(_FAINT, 0.45 * float(image.max())))


def _base(character: str) -> str:
    return unicodedata.normalize("NFD", character)[0]
