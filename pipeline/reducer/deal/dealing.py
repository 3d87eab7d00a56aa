"""When the cards of a hand were dealt, and to whom."""

from collections.abc import Iterator
from typing import NamedTuple

from glyphs.values.field import AMOUNTS, BOARD, SEATS, Role
from pipeline.poker.betting import POSTS, Kind
from pipeline.reducer.observe.screen import is_face, with_cards
from pipeline.reducer.observe.timeline import Timeline

_DECISIONS = frozenset(Kind) - POSTS
_LONGEST_DEAL_MS = 4000
_LONGEST_ALONE_MS = 1000  # from the first card of a deal to the second


class Dealing(NamedTuple):
    first: int
    """The observation in which the cards begin to come."""
    last: int
    """The one by which all have come. Until then, a seat without cards has not folded."""
    players: list[int]
    was_watched: bool
    """Whether the table was seen just before."""
    began: int
    """Earlier than `first` if one seat had long held cards, and the others' were hidden."""


def find_dealing(timeline: Timeline) -> Dealing | None:
    observations = timeline.observations
    first = next((i for i, at in enumerate(observations) if len(with_cards(at.screen)) > 1), None)
    if first is None or any(is_face(observations[first].screen.get(card)) for card in BOARD):
        return None
    players, arrivals = [], [first]
    for seat in timeline.seats:
        for field in (SEATS[seat].card1, SEATS[seat].card2, SEATS[seat].label):
            runs = [
                run for run in timeline.runs(field) if run.value and run.observations.stop > first
            ]
            if field.role is Role.LABEL:
                runs = [run for run in runs if run.value in _DECISIONS]
            else:
                arrivals += [run.observations.start for run in runs[:1]]
            players += [seat for run in runs if run.steady]
    latest_ms = observations[first].moment.time_ms + _LONGEST_DEAL_MS
    last = max(at for at in arrivals if observations[at].moment.time_ms <= latest_ms)
    earlier = observations[first - 1].screen if first else timeline.before
    alone = (timeline.run_at(SEATS[seat].card1, first) for seat in with_cards(earlier))
    long_ms = observations[first].moment.time_ms - _LONGEST_ALONE_MS
    starts = [run.observations.start for run in alone if run.value]
    began = min((at for at in starts if observations[at].moment.time_ms < long_ms), default=first)
    was_watched = bool(earlier) and len(with_cards(earlier)) < 2
    return Dealing(first, last, sorted(set(players)), was_watched, began)


def before_play(timeline: Timeline, dealing: Dealing, lag_ms: int) -> Iterator[int]:
    """The observations from the deal up to the first action, in which no chips are on their way."""
    for at in range(dealing.first, len(timeline.observations)):
        screen = timeline.observations[at].screen
        has_acted = any(screen.get(SEATS[seat].label) in _DECISIONS for seat in dealing.players)
        if at > dealing.first and (has_acted or screen.get(BOARD[0])):
            return
        if not _is_sliding(timeline, at, lag_ms):
            yield at


def _is_sliding(timeline: Timeline, at: int, lag_ms: int) -> bool:
    """Whether chips that have left a stack are about to show somewhere else."""
    now, *later = timeline.observations[at:]
    for moment, screen, _ in later:
        changed = [field for field in screen if screen[field] != now.screen.get(field)]
        roles = {field.role for field in changed}
        if moment.time_ms - now.moment.time_ms > lag_ms or Role.STACK in roles:
            return False
        if roles & AMOUNTS:
            return True
    return False
