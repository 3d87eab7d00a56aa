"""Cards are light patches with a rank near the top that can be read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from glyphs.blobs import find_blobs
from glyphs.cards import read_face
from glyphs.geometry import Box, Pixels, bounds
from railbird.teach.draft import BOARD, Draft, SeatPart, Spot, middle, place_of
from railbird.teach.proposal.seats import nearest_seat
from railbird.teach.proposal.writing import usual

_PAPER = 185
_INK = 150
_HOLE_CARDS: tuple[SeatPart, ...] = ("card1", "card2")


def propose_cards(draft: Draft, frames: Sequence[Pixels], line: int) -> None:
    """`line` is the height of a stack's figures."""
    is_card: dict[bytes, bool] = {}
    places: list[list[Box]] = []
    for frame in frames:
        for corner in _corners(frame, line):
            crop = frame[corner.slices]
            if (key := crop.tobytes()) not in is_card:
                is_card[key] = bool(read_face(crop).value)
            if is_card[key]:
                near = (p for p in places if abs(middle(p[0]) - middle(corner)) < corner.width / 2)
                if (place := next(near, None)) is None:
                    places.append(place := [])
                place.append(corner)
    corners = sorted(usual(place) for place in places)
    board = _board(corners)
    for name, box in zip(BOARD, board, strict=False):
        draft.centre[name] = Spot(box)
    others = [box for box in corners if not any(box.overlaps(card) for card in board)]
    for seat in draft.seats:
        own = [box for box in others if nearest_seat(draft, box) is seat]
        own = [box for box in own if abs(middle(box) - place_of(seat)) < 3 * box.height]
        if len(own) == len(_HOLE_CARDS):
            seat.update(zip(_HOLE_CARDS, map(Spot, own), strict=True))


def _corners(frame: Pixels, line: int) -> Iterator[Box]:
    """Round each dark glyph along the top of a light patch, with room for a suit below."""
    darkest = frame[..., 0].clip(max=frame[..., 1]).clip(max=frame[..., 2])
    for patch in find_blobs(darkest > _PAPER)[1]:
        if patch.box.height < 2.5 * line or patch.box.width < 1.3 * line:
            continue
        reached = 0
        for glyph in find_blobs(darkest[patch.box.slices] < _INK)[1]:
            x, y, width, size = glyph.box
            is_rank = 0.8 * line < size < 3 * line and 0 < y < 0.7 * size and width < 1.3 * size
            if is_rank and x > reached:
                reached = x + round(0.8 * size)
                left = x + min(width / 2 - 0.3 * size, 0) - 0.2 * size
                corner = Box(*map(round, (left, y - 0.2 * size, 1.3 * size, 2.3 * size)))
                if bounds(frame).contains(corner := corner.moved(*patch.box[:2])):
                    yield corner


def _board(corners: Sequence[Box]) -> list[Box]:
    """Five boxes that continue the longest evenly spaced row of three or more."""
    best: list[Box] = []
    for first in corners:
        row = [box for box in corners if box.x >= first.x and abs(box.y - first.y) < box.height / 6]
        gaps = [right.x - left.x for left, right in pairwise(row)]
        even = next((i for i, gap in enumerate(gaps) if abs(gap / (gaps[0] or 1) - 1) > 0.12), 4)
        if len(row := row[: even + 1]) > len(best):
            best = row
    if len(best) < 3:
        return []
    pitch = (best[-1].x - best[0].x) / (len(best) - 1)
    start = median(box.x - index * pitch for index, box in enumerate(best))
    return [usual(best)._replace(x=round(start + index * pitch)) for index in range(len(BOARD))]
