"""What a reader makes of one field."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from glyphs.image.geometry import Floats, Pixels
    from glyphs.image.lines import Line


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


class Learned(Protocol):
    """Glyphs that are asked before the recogniser, and may correct it."""

    @property
    def alphabet(self) -> str:
        """Changes when they may be sure of more than before."""

    def read_surely(self, field: str, coverage: "Floats") -> str | None: ...

    def read_line(self, field: str, line: "Line") -> Reading | None:
        """The text as it is written, or None to leave it to the recogniser."""

    def read_card(self, field: str, crop: "Pixels") -> Reading | None: ...

    def amend(self, field: str, line: "Line", heard: Reading) -> Reading | None:
        """The recogniser's text put right by known glyphs, or None to let it stand or fall."""
