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
    if "hand" not in timeline.fields():
        return Number(None, sure=True)
    if boundary.number:
        # A part that was not reported along with the rest may be left over from another game.
        numbers = (number_of(snapshot.screen) for snapshot in timeline.snapshots)
        showing = [index for index, number in enumerate(numbers) if number == boundary.number]
        parts = ("hand", "game")[: boundary.number.count("-") + 1]
        sure = all(timeline.is_reported_in(part, showing) for part in parts)
        return Number(boundary.number if sure else None, sure)
    glimpsed = number_of(timeline.snapshots[-1].screen)
    return Number(glimpsed if is_next(boundary.previous_number, glimpsed) else None, sure=False)


def is_next(earlier: str | None, later: str | None) -> bool:
    then = level_of(earlier)
    return then is not None and level_of(later) == then._replace(hand=then.hand + 1)
