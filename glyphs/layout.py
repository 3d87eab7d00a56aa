"""The part of a profile that says where the seats are, and how a table is recognised."""

from typing import Annotated

from msgspec import Meta

from glyphs.geometry import Box
from glyphs.section import Colour, Positive, Section


class Anchor(Section, frozen=True):
    """A point that fields hang from, at each of the layout's widths and heights."""

    x: list[int]
    y: list[int]
    fields: list[str]


class Layout(Section, frozen=True):
    widths: Annotated[list[Positive], Meta(min_length=1)]
    heights: Annotated[list[Positive], Meta(min_length=1)]
    landmark: str
    panel: tuple[Positive, Positive]
    felt: tuple[Colour, Colour]
    centre_areas: list[Box]
    centre: Anchor
    seats: Annotated[list[Anchor], Meta(min_length=2, max_length=10)]
