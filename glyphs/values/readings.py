"""What a reader makes of one field."""

from enum import StrEnum
from typing import NamedTuple


class Way(StrEnum):
    SHEET = "sheet"
    LEARNED = "learned"
    RECOGNISER = "recogniser"
    SHAPE = "shape"
    """By colours and outlines alone, as a mark or an empty box is."""


class Reading(NamedTuple):
    value: str | None
    """Empty for a field that shows nothing; None for one that is unreadable."""
    confidence: float
    """From 0 to 1: how closely the pixels match the best explanation, accepted or not."""
    way: Way = Way.SHEET
    text: str = ""
    """The writing as it stands; where the recogniser ran, its own words, accepted or not."""
    is_sure: bool = False
    """Of text: whether glyphs bear out every letter. The recogniser's word is never enough."""


BLANK = Reading("", 1.0, Way.SHAPE)
