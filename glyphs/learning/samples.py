"""What there is to learn from: pictures of fields, how they were read, and what came of that."""

from enum import StrEnum
from typing import Self

import numpy as np
from msgspec import Struct

from glyphs.image.geometry import Floats, Pixels
from glyphs.image.lines import Line
from glyphs.values.field import AMOUNTS, Field, Role, parse_field
from glyphs.values.readings import Way


class Script(StrEnum):
    """Kinds of glyph that are learned apart, as they need different proof."""

    WORDS = "words"
    AMOUNTS = "amounts"
    CARDS = "cards"

    @classmethod
    def of(cls, role: Role) -> "Script":
        if role in (Role.CARD, Role.BOARD):
            return cls.CARDS
        return cls.AMOUNTS if role in AMOUNTS or role is Role.CURRENCY else cls.WORDS


class SampleVerdict(StrEnum):
    NONE = "none"
    CONFIRMED = "confirmed"
    """By a verified hand."""
    OVERRULED = "overruled"
    TAUGHT = "taught"
    """By a person."""


class Sample(Struct, frozen=True, eq=False):
    field: str
    picture: Floats
    """A line's coverage or a card's colours, from 0 to 1."""
    text: str
    way: Way = Way.RECOGNISER
    verdict: SampleVerdict = SampleVerdict.NONE

    @property
    def role(self) -> Role:
        return parse_field(self.field).role

    @classmethod
    def of(cls, field: Field, seen: Line | Pixels, text: str, way: Way = Way.RECOGNISER) -> Self:
        picture = seen.coverage if isinstance(seen, Line) else colours(seen)
        return cls(str(field), picture, text, way)


def colours(crop: Pixels) -> Floats:
    return np.asarray(crop / np.float32(255))
