"""Carries a box from one seat to another."""

from collections.abc import Iterable

from glyphs.image.geometry import Box
from railbird.teach.draft import (
    MarkedBox,
    ProfileDraft,
    SeatBoxes,
    SeatPart,
    centred,
    middle,
    place_of,
)

_CARD_HEIGHT = 1.85  # in heights of its corner's box


def copy_to_others(
    draft: ProfileDraft, source: SeatBoxes, names: Iterable[SeatPart], mirrored: bool
) -> None:
    """The copies are guesses. A floating draft keeps what is sure, and copies the likest of it."""
    for name in names:
        sure = [seat for seat in draft.seats if name in seat and not seat[name].is_guess]
        models = [source, *sure] if draft.floating else [source]
        for target in draft.seats:
            if not any(target is model for model in models):
                model = _likest(draft, models, target)
                kept = None if draft.floating else target.get(name, source[name]).kept
                target[name] = MarkedBox(carried(draft, model, target, name, mirrored), kept, True)


def carried(
    draft: ProfileDraft, source: SeatBoxes, target: SeatBoxes, name: SeatPart, mirrored: bool
) -> Box:
    """`mirrored`: what lies on the felt is drawn towards the middle from every seat."""
    box = source[name].box
    if name in ("name", "stack") and name in target:
        return centred(middle(target[name].box), box.width, box.height)
    if mirrored and _is_on_the_felt(source, name):
        box = centred(_turned(draft, middle(box), source, target), box.width, box.height)
        return _clear_of(target, box, draft.table_centre())
    offset = middle(box) - place_of(source)
    if _is_upside_down(source, target):
        # A card is mirrored as a whole, and its corner stays at the top.
        to_middle = 1j * box.height * (_CARD_HEIGHT - 1) / 2 if "card" in name else 0
        offset = (offset + to_middle).conjugate() - to_middle
    return centred(place_of(target) + offset, box.width, box.height)


def plate_of(seat: SeatBoxes) -> list[Box]:
    """The boxes that are part of the seat itself."""
    return [marked.box for name, marked in seat.items() if not _is_on_the_felt(seat, name)]


def _likest(draft: ProfileDraft, seats: Iterable[SeatBoxes], target: SeatBoxes) -> SeatBoxes:
    """The one that lies most nearly where the target's mirror image does."""
    centre = draft.table_centre()
    there = place_of(target) - centre

    def unlikeness(seat: SeatBoxes) -> tuple[bool, float]:
        here = place_of(seat) - centre
        return _is_upside_down(seat, target), abs(_reflected(here, here, there) - there)

    return min(seats, key=unlikeness)


def _is_on_the_felt(seat: SeatBoxes, name: SeatPart) -> bool:
    if name == "backs":
        cards = [marked.box for part, marked in seat.items() if "card" in part]
        return not any(card.grown(card.width).overlaps(seat[name].box) for card in cards)
    return name in ("bet", "marker")


def _clear_of(seat: SeatBoxes, box: Box, centre: complex) -> Box:
    """Moved towards the centre until it is off the seat's name and cards."""
    plate = plate_of(seat)
    way = centre - middle(box)
    steps = (centred(middle(box) + way * step / 40, box.width, box.height) for step in range(20))
    return next((moved for moved in steps if not any(map(moved.overlaps, plate))), box)


def _turned(draft: ProfileDraft, point: complex, source: SeatBoxes, target: SeatBoxes) -> complex:
    """Reflect into the target's quarter, then turn about the centre of a table made round."""

    def place(seat: SeatBoxes) -> complex:
        return middle(Box.around(plate)) if (plate := plate_of(seat)) else place_of(seat)

    hull = Box.around(centred(place(seat), 2, 2) for seat in draft.seats)
    centre = complex(draft.table_centre().real, middle(hull).imag)
    squeeze = min(max(hull.width / hull.height, 1), 3)

    def rounded(at: complex) -> complex:
        return complex((at - centre).real, (at - centre).imag * squeeze)

    here, there = rounded(place(source)), rounded(place(target))
    turn = there / (_reflected(here, here, there) or 1)
    moved = _reflected(rounded(point), here, there) * turn
    return centre + complex(moved.real, moved.imag / squeeze)


def _reflected(point: complex, here: complex, there: complex) -> complex:
    """By the reflections that bring `here` into the quarter of `there`."""
    return complex(
        -point.real if here.real * there.real < 0 else point.real,
        -point.imag if here.imag * there.imag < 0 else point.imag,
    )


def _is_upside_down(one: SeatBoxes, other: SeatBoxes) -> bool:
    """Whether the name is above the stack at one seat and below it at the other."""
    orders = {
        seat["name"].box.y < seat["stack"].box.y
        for seat in (one, other)
        if "name" in seat and "stack" in seat
    }
    return len(orders) == 2
