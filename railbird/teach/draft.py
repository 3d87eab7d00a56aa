"""A profile while it is being taught. Its boxes are in the coordinates of the frames."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from glyphs.errors import RailbirdError
from glyphs.image.geometry import MAX_SIDE, Box
from glyphs.profile.fields import FieldSpec, SeatFieldName, TableFieldName
from glyphs.profile.registry import plain_name
from glyphs.profile.section import Channel
from glyphs.values.field import Field, Role, parse_field
from glyphs.values.field_values import Kind, Words

FORMAT = 2
"""Format 1 has no floating drafts, and is otherwise the same."""
MAX_SEATS = 10
MAX_EXAMPLES = 500
BOARD: tuple[TableFieldName, ...] = ("board1", "board2", "board3", "board4", "board5")

_SMALLEST = 6
_NEARLY_BELOW = math.radians(15)


class MarkedBox(Struct, omit_defaults=True):
    box: Box
    kept: FieldSpec | None = None
    """How the profile that is being edited read this field."""
    is_guess: bool = False
    """Nothing that was seen here bears it out, and no person has."""


class NamedPicture(Struct, omit_defaults=True):
    """A picture and what the user says that it shows."""

    kind: Kind
    value: str
    png: bytes
    by_colour: bool = True
    """Of a back: whether its colour alone may stand for it."""


class FloatingLook(Struct):
    """As in a floating layout. A `line` of 0 is taken from the boxes of the stacks."""

    line: Annotated[int, Meta(ge=0, le=MAX_SIDE)] = 0
    faded_back: Channel = 0
    faded_face: Channel = 0
    least_button: Annotated[int, Meta(ge=0, le=100)] = 0
    least_back: Annotated[int, Meta(ge=0, le=100)] = 0


SeatPart = Literal[SeatFieldName, "backs"]
"""`backs` is where both cards lie face down. As a field, a card with no index."""
SeatBoxes = dict[SeatPart, MarkedBox]


class ProfileDraft(Struct, kw_only=True):
    format: Literal[1, 2] = 2
    name: str = ""
    site: str = ""
    area: Box
    zoom: Annotated[float, Meta(ge=0.1, le=4)] = 1.0
    """From the recordings' size to the frames'."""
    is_proposed: bool = False
    """Whether its boxes have been looked for."""
    floating: FloatingLook | None = None
    """None if each field is read in its very box."""
    centre: dict[TableFieldName, MarkedBox] = field(default_factory=dict)
    seats: Annotated[list[SeatBoxes], Meta(max_length=MAX_SEATS)] = field(default_factory=list)
    """In the order in which they were made; see `seat_numbers`."""
    examples: Annotated[list[NamedPicture], Meta(max_length=MAX_EXAMPLES)] = field(
        default_factory=list
    )
    words: Words = field(default_factory=dict)
    own_seat: int | None = None
    rules: dict[str, Any] = field(default_factory=dict)
    display: dict[str, Any] = field(default_factory=dict)

    @property
    def profile_name(self) -> str:
        return plain_name(self.name.strip() or self.site)

    def all_marked(self) -> Iterator[MarkedBox]:
        yield from self.centre.values()
        for seat in self.seats:
            yield from seat.values()

    def boxes(self) -> dict[Field, Box]:
        groups: dict[int, dict[Any, MarkedBox]] = {0: self.centre, **self.numbered_seats()}
        return {
            field_of(part)._replace(seat=seat): marked.box
            for seat, group in groups.items()
            for part, marked in group.items()
        }

    def numbered_seats(self) -> dict[int, SeatBoxes]:
        numbers = self.seat_numbers()
        return {number: self.seats[numbers.index(number)] for number in sorted(numbers)}

    def table_area(self) -> Box:
        return Box.around([self.area, *(marked.box for marked in self.all_marked())])

    def seat_numbers(self) -> list[int]:
        """For each seat, its place clockwise from the bottom of the table."""
        if not self.seats:
            return []
        centre = self.table_centre()

        def angle(index: int) -> float:
            offset = place_of(self.seats[index]) - centre
            return (math.atan2(-offset.real, offset.imag) + _NEARLY_BELOW) % math.tau

        order = sorted(range(len(self.seats)), key=angle)
        return [order.index(index) + 1 for index in range(len(order))]

    def table_centre(self) -> complex:
        board = [self.centre[name].box for name in BOARD if name in self.centre]
        seats = [_main_box(seat) for seat in self.seats]
        return middle(Box.around(board if len(board) == len(BOARD) else seats or [self.area]))

    def confine(self, frame: Box) -> None:
        """Bring every box into the frame, and drop seats that have none."""
        self.area = _inside(self.area, frame, max(frame))
        self.seats = [seat for seat in self.seats if seat]
        for marked in self.all_marked():
            marked.box = _inside(marked.box, frame, MAX_SIDE)


class _Format(Struct):
    format: int = FORMAT


def field_of(part: str) -> Field:
    """From a draft's name for a box."""
    return Field(0, Role.CARD) if part == "backs" else parse_field(part)


def is_backs(field: Field) -> bool:
    return field.role is Role.CARD and not field.index


def middle(box: Box) -> complex:
    """Points are complex numbers here, for their arithmetic."""
    return complex(box.x + box.width / 2, box.y + box.height / 2)


def centred(point: complex, width: float, height: float) -> Box:
    return Box(
        round(point.real - width / 2), round(point.imag - height / 2), round(width), round(height)
    )


def place_of(seat: SeatBoxes) -> complex:
    return middle(_main_box(seat))


def save_draft(draft: ProfileDraft, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    (scratch := path.with_suffix(".new")).write_bytes(msgspec.json.encode(draft))
    scratch.replace(path)


def load_draft(path: Path) -> ProfileDraft | None:
    try:
        data = path.read_bytes()
        if (found := msgspec.json.decode(data, type=_Format).format) > FORMAT:
            raise RailbirdError(f"the work in {path} is in format {found}: upgrade Railbird")
        return msgspec.json.decode(data, type=ProfileDraft)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise RailbirdError(
            f"cannot open the work in {path} ({error}); --afresh starts again"
        ) from error


def _main_box(seat: SeatBoxes) -> Box:
    return (seat.get("stack") or seat.get("name") or next(iter(seat.values()))).box


def _inside(box: Box, frame: Box, longest: int) -> Box:
    width = min(max(box.width, _SMALLEST), frame.width, longest)
    height = min(max(box.height, _SMALLEST), frame.height, longest)
    x, y = min(max(box.x, 0), frame.width - width), min(max(box.y, 0), frame.height - height)
    return Box(x, y, width, height)
