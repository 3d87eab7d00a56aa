"""Seats are where a name stands right above or below an amount."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median, median_low
from typing import NamedTuple

from glyphs.image.geometry import Box, Pixels
from glyphs.ocr.recogniser import recognise, spell
from glyphs.values.field_values import Vocabulary
from railbird.teach.draft import (
    MAX_SEATS,
    MarkedBox,
    ProfileDraft,
    SeatBoxes,
    SeatPart,
    centred,
    middle,
    place_of,
)
from railbird.teach.proposal.text_lines import TextLine, by_place, line_box, usual

POT = "(total|(total |main )?pot|pott|bote|piatto|pote)"

_ACTIONS = ("fold", "check", "call", "bet", "raise", "all_in", "winner")
_EDGES = (0.5, 0.0, 1.0)  # where lines may be aligned: by their middles, starts or ends
_SURE = 0.8
_WORDS = Vocabulary({}, (), None)


class _Plate(NamedTuple):
    name: TextLine
    stack: TextLine

    @property
    def rise(self) -> float:
        return (middle(self.name.box) - middle(self.stack.tight)).imag

    def slip(self, edge: float) -> float:
        """How far the two are from being aligned, in glyph heights."""
        return abs(_at(self.name.box, edge) - _at(self.stack.box, edge)) / self.stack.size


def propose_seats(lines: Sequence[TextLine], frames: int) -> tuple[list[SeatBoxes], list[TextLine]]:
    """The seats, and their stacks with one of the usual size first."""
    plates = list(_plates(lines))
    edge = min(_EDGES, key=lambda edge: sum(min(plate.slip(edge), 0.6) for plate in plates))
    if not (plates := [plate for plate in plates if plate.slip(edge) < 0.6]):
        return [], []
    size = median_low(plate.stack.size for plate in plates)
    ((has_sign, _),) = Counter(bool(plate.stack.sign) for plate in plates).most_common(1)
    plates = [
        plate
        for plate in plates
        if 0.75 < plate.stack.size / size < 1.35 and bool(plate.stack.sign) >= has_sign
    ]
    places = by_place(plates, lambda plate: plate.stack.box)
    places = [place for place in places if len(place) >= frames / 4]
    if not places:
        return [], []
    hull = Box.around(place[0].stack.box for place in places)
    inner = centred(middle(hull), hull.width / 2, hull.height / 2)  # a pot under a numbered chip
    places = [p for p in places if len(places) < 3 or not inner.contains(p[0].stack.box)]
    places = places[:MAX_SEATS]
    plates = [plate for place in places for plate in place]

    def box(place: list[_Plate], row: Box, width: float) -> MarkedBox:
        aligned = median(_at(plate.stack.tight, edge) for plate in place)
        x = aligned - edge * width + (2 * edge - 1) * size / 2
        return MarkedBox(Box(round(x), row.y, round(width), row.height))

    seats: list[SeatBoxes] = []
    for place in places:
        stack = line_box([plate.stack for plate in place])
        alike = [plate for plate in plates if plate.rise * place[0].rise > 0]
        rise = median(plate.rise for plate in alike)
        name = centred(middle(stack) + 1j * rise, 0, median(p.name.box.height for p in alike))
        longest_name = max(7 * size, 1.2 * max(plate.name.box.width for plate in plates))
        longest_stack = max(5.5 * size, 1.45 * max(plate.stack.box.width for plate in plates))
        seats.append(
            {"name": box(place, name, longest_name), "stack": box(place, stack, longest_stack)}
        )
    return seats, sorted((plate.stack for plate in plates), key=lambda w: abs(w.size - size))


def propose_empty_seats(draft: ProfileDraft, lines: Sequence[TextLine]) -> None:
    """Where a client writes that a seat is free, a player's name will stand."""
    free = [w for w in lines if _WORDS.label(w.text) == "empty"]
    for place in by_place(free, lambda w: w.box):
        model = nearest_seat(draft, word := place[0].box)
        way = middle(word) - middle(model["name"].box)
        if abs(way) > model["name"].box.width / 2 and len(draft.seats) < MAX_SEATS:
            shift = round(way.real), round(way.imag)
            parts: tuple[SeatPart, ...] = ("name", "stack")
            draft.seats.append(
                {n: MarkedBox(model[n].box.moved(*shift), is_guess=True) for n in parts}
            )


def propose_labels(draft: ProfileDraft, lines: Sequence[TextLine]) -> None:
    """Action words count where they stand alike at two seats: the client's own buttons do not."""
    offsets: list[tuple[SeatBoxes, TextLine, complex]] = []
    for word in (w for w in lines if _WORDS.label(w.text) in _ACTIONS):
        seat = nearest_seat(draft, word.box)
        if seat["name"].box.contains(centred(middle(word.box), 1, 1)):
            for each in draft.seats:
                each["label"] = MarkedBox(each["name"].box)
            draft.display = {"labels": "brief"} | draft.display
            return
        if abs(offset := middle(word.box) - place_of(seat)) < 5 * seat["stack"].box.height:
            offsets.append((seat, word, offset))
    agreed = [
        (seat, word)
        for seat, word, offset in offsets
        if any(other is not seat and abs(at - offset) < word.size for other, _, at in offsets)
    ]
    for seat in draft.seats:
        if own := [word.box for other, word in agreed if other is seat]:
            width = 1.35 * max(word.box.width for _, word in agreed)
            height = 1.3 * median(word.box.height for _, word in agreed)
            place = usual([centred(middle(box), 0, 0) for box in own])
            seat["label"] = MarkedBox(centred(middle(place), width, height))


def action_in(crop: Pixels) -> str | None:
    """The action that the recogniser sees in the bare picture, however busy the ground is."""
    for margin in (0, crop.shape[1] // 5):
        characters = recognise(crop[:, margin : crop.shape[1] - margin])
        action = _WORDS.label(spell(characters))
        if action in _ACTIONS and min(c.probability for c in characters) > _SURE:
            return action
    return None


def nearest_seat(draft: ProfileDraft, box: Box) -> SeatBoxes:
    return min(draft.seats, key=lambda seat: abs(place_of(seat) - middle(box)))


def _plates(lines: Sequence[TextLine]) -> Iterator[_Plate]:
    names = [w for w in lines if len(w.text) > 1 and not (w.amount or _WORDS.label(w.text))]
    names = [w for w in names if not re.fullmatch(rf"{POT}\W*", w.text, re.IGNORECASE)]
    for stack in (w for w in lines if w.amount):
        beside = [
            plate
            for name in names
            if name.frame == stack.frame and 0.6 < name.box.height / stack.box.height < 1.6
            if 0.55 < abs((plate := _Plate(name, stack)).rise) / stack.box.height < 1.8
            if min(map(plate.slip, _EDGES)) < 0.6
        ]
        if beside:
            yield min(beside, key=lambda plate: abs(plate.rise))


def _at(box: Box, edge: float) -> float:
    return box.x + edge * box.width
