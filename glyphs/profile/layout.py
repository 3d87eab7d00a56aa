"""The part of a profile that says where the seats are, and how a table is recognised."""

from typing import Annotated

from msgspec import Meta

from glyphs.image.geometry import Box, Point
from glyphs.profile.section import Channel, Colour, Coordinate, Positive, Section


class FixedAnchor(Section, frozen=True):
    """A point that fields hang from."""

    at: tuple[Coordinate, Coordinate]
    fields: list[str]


class FixedLayout(Section, frozen=True, tag_field="kind", tag="fixed"):
    """A picture that scales as a whole."""

    size: tuple[Positive, Positive]
    scenery: str
    centre: FixedAnchor
    seats: Annotated[list[FixedAnchor], Meta(min_length=2, max_length=10)]

    @property
    def anchors(self) -> tuple[Point, ...]:
        """The centre and then each seat."""
        return tuple(anchor.at for anchor in (self.centre, *self.seats))


class FloatingLayout(Section, frozen=True, tag_field="kind", tag="floating"):
    """A table that is known by its seats. The general reader finds each field near its box."""

    size: tuple[Positive, Positive]
    line: Positive
    centre: FixedAnchor
    seats: Annotated[list[FixedAnchor], Meta(min_length=2, max_length=10)]
    faded_back: Channel = 0
    faded_face: Channel = 0
    least_button: Annotated[int, Meta(ge=0, le=100)] = 0
    least_back: Annotated[int, Meta(ge=0, le=100)] = 0
    inferred: bool = False

    @property
    def anchors(self) -> tuple[Point, ...]:
        """The centre and then each seat."""
        return tuple(anchor.at for anchor in (self.centre, *self.seats))


class SpreadAnchor(Section, frozen=True):
    """A point that fields hang from, at each of the layout's widths and heights."""

    x: list[int]
    y: list[int]
    fields: list[str]


class Landmark(Section, frozen=True):
    """An image of something that is always drawn, and its place from the centre anchor."""

    image: str
    at: tuple[Coordinate, Coordinate]


class SpreadLayout(Section, frozen=True, tag_field="kind", tag="spread"):
    """Seats that keep their size, and move apart as the window grows."""

    widths: Annotated[list[Positive], Meta(min_length=1)]
    heights: Annotated[list[Positive], Meta(min_length=1)]
    landmarks: Annotated[list[Landmark], Meta(min_length=1, max_length=10)]
    panel: tuple[Positive, Positive]
    felt: tuple[Colour, Colour]
    centre_areas: list[Box]
    centre: SpreadAnchor
    seats: Annotated[list[SpreadAnchor], Meta(min_length=2, max_length=10)]


Layout = FixedLayout | FloatingLayout | SpreadLayout
Anchor = FixedAnchor | SpreadAnchor


def layout_fault(layout: Layout) -> str | None:
    """What types cannot check."""
    if not isinstance(layout, SpreadLayout):
        return None
    if layout.widths != sorted(layout.widths) or layout.heights != sorted(layout.heights):
        return "`layout.widths` and `layout.heights` must ascend"
    for index, anchor in enumerate((layout.centre, *layout.seats)):
        if (len(anchor.x), len(anchor.y)) != (len(layout.widths), len(layout.heights)):
            key = f"seats[{index - 1}]" if index else "centre"
            return f"`layout.{key}` needs an x for each width and a y for each height"
    return None
