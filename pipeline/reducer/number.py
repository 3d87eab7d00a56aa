"""The client's number for a hand."""

from typing import NamedTuple

from pipeline.reducer.blinds import level_of
from pipeline.reducer.boundary import Boundary
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import number_of


class Number(NamedTuple):
    text: str | None
    sure: bool


def find_number(timeline: Timeline, boundary: Boundary) -> Number:
    if boundary.number:
        # A part that was not reported during this hand may be left over from another.
        parts = zip(("hand", "game"), reversed(boundary.number.split("-")), strict=False)
        sure = all(part in timeline.agreed(field) for field, part in parts)
        return Number(boundary.number if sure else None, sure)
    glimpsed = number_of(timeline.snapshots[-1].screen)
    return Number(glimpsed if is_next(boundary.previous_number, glimpsed) else None, sure=False)


def is_next(earlier: str | None, later: str | None) -> bool:
    then = level_of(earlier)
    return then is not None and level_of(later) == then._replace(hand=then.hand + 1)
