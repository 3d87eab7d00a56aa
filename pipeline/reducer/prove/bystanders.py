"""The seats that seem not to have been dealt in. One of them may have held cards unseen."""

from collections.abc import Container, Iterator

from pipeline.reducer.deal.first_bets import Doubt, Start
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import SITTING_OUT, is_zero

_SHORTEST_HOLD_MS = 600
"""Cards lie at a seat for this long at least, even if its player has chosen to fold in advance."""


def maybe_dealt_in(seat: int) -> str:
    return f"It is unclear whether seat {seat} was dealt in."


def bystander_doubts(timeline: Timeline, start: Start, expected: Container[int]) -> Iterator[Doubt]:
    """A player who appears in mid-hand at an `expected` seat may have been there, hidden."""
    dealt = start.dealt
    for seat in _bystanders(timeline, start):
        cards = (run for run in timeline.runs(f"{seat}.card1") if _overlap(run.snapshots, dealt))
        is_unreadable = any(run.value is None and run.ms >= _SHORTEST_HOLD_MS for run in cards)
        arrivals = (run for run in timeline.runs(f"{seat}.stack") if run.steady and run.value)
        arrives = seat in expected and any(
            dealt.stop <= run.snapshots.start and _is_in_play(timeline, start, run.snapshots.start)
            for run in arrivals
        )
        if is_unreadable or arrives:
            yield Doubt(maybe_dealt_in(seat), dealt.start)


def idle_seats(timeline: Timeline, start: Start) -> tuple[int, ...]:
    """Those with chips and no cards, for no reason that the client gives."""
    return tuple(
        seat
        for seat in _bystanders(timeline, start)
        if (run := timeline.run_at(f"{seat}.stack", start.dealt[-1])).value
        if run.steady and not is_zero(run.value)
    )


def _bystanders(timeline: Timeline, start: Start) -> Iterator[int]:
    for seat in timeline.seats():
        label = timeline.run_at(f"{seat}.label", start.dealt[-1])
        if seat not in start.deal.seats and not (label.value == SITTING_OUT and label.steady):
            yield seat


def _is_in_play(timeline: Timeline, start: Start, at: int) -> bool:
    """Whether the hand's players still sit there, and it is not the next table that is shown."""
    then, now = (timeline.snapshots[index].screen for index in (at - 1, at))
    fields = (f"{seat}.name" for seat in start.deal.seats)
    return sum(bool(then.get(field) and now.get(field) != then[field]) for field in fields) < 2


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
