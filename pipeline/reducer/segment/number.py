"""The client's number for a hand. No rule proves one, but a client that counts hands does."""

from typing import NamedTuple

from pipeline.reducer.deal.blinds import level_of
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import number_of
from pipeline.reducer.segment.boundary import Boundary

_MOST_HANDS_UNPROVED = 40
_MOST_GAMES_UNPROVED = 2


class Number(NamedTuple):
    text: str | None
    problem: str | None = None


class Neighbours(NamedTuple):
    """The numbers of other hands at a table that counts them."""

    previous: str | None
    following: str | None
    last_verified: str | None


_GLIMPSED = "The hand's number was not seen for long enough."


def find_number(timeline: Timeline, boundary: Boundary, neighbours: Neighbours | None) -> Number:
    if "hand" not in timeline.fields():
        return Number(None)
    if not (number := boundary.number):
        glimpsed = number_of(timeline.snapshots[-1].screen)
        return Number(glimpsed if is_next(boundary.previous_number, glimpsed) else None, _GLIMPSED)
    # A part that was not reported along with the rest may be left over from another game.
    showing = [i for i, at in enumerate(timeline.snapshots) if number_of(at.screen) == number]
    parts = ("hand", "game")[: number.count("-") + 1]
    if not all(timeline.is_reported_in(part, showing) for part in parts):
        return Number(None, _GLIMPSED)
    is_sharp = all(timeline.is_sharp_in(part, showing) for part in parts)
    if neighbours and not _is_in_sequence(number, neighbours, is_sharp):
        return Number(None, f"The hand's number, read as {number}, is not borne out by another's.")
    return Number(number)


def is_next(earlier: str | None, later: str | None) -> bool:
    then = level_of(earlier)
    return then is not None and level_of(later) == then._replace(hand=then.hand + 1)


def opens_game(number: str | None) -> bool:
    return bool((level := level_of(number)) and level.game and level.hand == 1)


def _is_in_sequence(number: str, neighbours: Neighbours, is_sharp: bool) -> bool:
    """A video codec can leave half of an old digit standing, which then reads as a third."""
    previous, following, last_verified = neighbours
    if not is_sharp and last_verified and not _is_soon_after(last_verified, number):
        return False
    if is_next(previous, number) or is_next(number, following):
        return True
    then, now = level_of(previous), level_of(number)
    is_next_game = bool(then and now and opens_game(number) and is_next(then.game, now.game))
    return is_next_game or (is_sharp and not (then and then.hand))


def _is_soon_after(earlier: str, later: str) -> bool:
    if not ((then := level_of(earlier)) and (now := level_of(later))):
        return False
    if then.game == now.game:
        return 0 < now.hand - then.hand <= _MOST_HANDS_UNPROVED
    are_numbered = then.game.isdecimal() and now.game.isdecimal()
    return are_numbered and 0 < int(now.game) - int(then.game) <= _MOST_GAMES_UNPROVED
