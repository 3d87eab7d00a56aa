"""Cards are light patches with a rank near the top that can be read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from glyphs.image.blobs import find_blobs
from glyphs.image.geometry import Box, Pixels
from glyphs.ocr.cards import read_face
from railbird.teach.crops import clusters
from railbird.teach.draft import BOARD, MarkedBox, ProfileDraft, SeatPart, middle, place_of
from railbird.teach.proposal.seats import nearest_seat
from railbird.teach.proposal.text_lines import usual

_PAPER = 185
_INK = 150
_SHAPES = (
    (1.3, 2.3),
    (1.45, 2.65),
    (1.6, 3.0),
)  # of a corner with its suit, in heights of the rank
_HOLE_CARDS: tuple[SeatPart, ...] = ("card1", "card2")


def propose_cards(draft: ProfileDraft, frames: Sequence[Pixels], line: int) -> None:
    """`line` is the height of a stack's figures."""
    ranks = _ranks(frames, line)
    shape = max(_SHAPES, key=lambda shape: sum(_legibility(*rank, shape) for rank in ranks))
    seen = (_corner(rank, shape) for frame, rank in ranks if _legibility(frame, rank, shape))
    places = clusters(seen, lambda box, other: abs(middle(box) - middle(other)) < box.width / 2)
    corners = sorted(usual(place) for place in places)
    board = _board(corners)
    for name, box in zip(BOARD, board, strict=False):
        draft.centre[name] = MarkedBox(box)
    others = [box for box in corners if not any(box.overlaps(card) for card in board)]
    for seat in draft.seats:
        own = [box for box in others if nearest_seat(draft, box) is seat]
        own = [box for box in own if abs(middle(box) - place_of(seat)) < 3 * box.height]
        if len(own) == len(_HOLE_CARDS):
            seat.update(zip(_HOLE_CARDS, map(MarkedBox, own), strict=True))


def _ranks(frames: Sequence[Pixels], line: int) -> list[tuple[Pixels, Box]]:
    """Each glyph that may be a rank, once for each place and brightness."""
    found: dict[tuple[Box, int], tuple[Pixels, Box]] = {}
    for frame in frames:
        for rank in _top_glyphs(frame, line):
            found.setdefault((rank, round(frame[rank.slices].mean() / 4)), (frame, rank))
    return list(found.values())


def _top_glyphs(frame: Pixels, line: int) -> Iterator[Box]:
    """The dark glyphs along the top of each light patch."""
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
                yield glyph.box.moved(*patch.box[:2])


def _corner(rank: Box, shape: tuple[float, float]) -> Box:
    size = rank.height
    left = rank.x + min(rank.width / 2 - 0.3 * size, 0) - 0.2 * size  # a 1 or a J is narrow
    return Box(*map(round, (left, rank.y - 0.2 * size, shape[0] * size, shape[1] * size)))


def _legibility(frame: Pixels, rank: Box, shape: tuple[float, float]) -> float:
    reading = read_face(frame[_corner(rank, shape).slices])
    return reading.confidence if reading.value else 0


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
