"""The part of a profile that says what each field shows, and how it is drawn."""

from typing import Annotated, Literal

from msgspec import Meta

from glyphs.geometry import Box
from glyphs.section import Colour, Positive, Section

SeatFieldName = Literal["name", "stack", "bet", "label", "marker", "card1", "card2", "own_cards"]
TableFieldName = Literal[
    "game", "hand", "stakes", "currency", "pot", "bets", "total",
    "board1", "board2", "board3", "board4", "board5",
]  # fmt: skip


class FontSpec(Section, frozen=True):
    """A sheet of equal cells: a column per character, a row per sub-pixel position."""

    image: str
    characters: Annotated[list[str], Meta(min_length=1)]
    advances: list[float]
    space: Annotated[float, Meta(gt=0)]
    cell: tuple[Positive, Positive]
    pen: int


class SpriteSpec(Section, frozen=True):
    """A strip of equal cells, one per value; transparent pixels are not compared."""

    image: str
    values: Annotated[list[str], Meta(min_length=1)]
    offsets: Annotated[tuple[tuple[int, int], ...], Meta(min_length=1)] = ((0, 0),)
    fades: bool = False


class FieldSpec(Section, frozen=True):
    box: Box
    kind: Literal["text", "amount", "number", "picture", "opacity"]
    sheet: str
    ink: Colour = (255, 255, 255)

    @property
    def is_written(self) -> bool:
        """Whether the sheet is a font rather than a set of pictures."""
        return self.kind in ("text", "amount", "number")
