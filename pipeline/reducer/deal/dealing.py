"""When the cards of a cash hand were dealt, and to whom."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.poker.betting import POSTS, Kind
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BOARD, MIDDLE, is_face, with_cards

_DECISIONS = frozenset(Kind) - POSTS
_LONGEST_DEAL_MS = 4000


class Dealing(NamedTuple):
    first: int
    """The snapshot in which the cards begin to come."""
    last: int
    """The one by which all have come. Until then, a seat without cards has not folded."""
    players: list[int]
    was_watched: bool
    """Whether the table was seen just before."""


def find_dealing(timeline: Timeline) -> Dealing | None:
    snapshots = timeline.snapshots
    first = next((i for i, at in enumerate(snapshots) if len(with_cards(at.screen)) > 1), None)
    if first is None or any(is_face(snapshots[first].screen.get(card)) for card in BOARD):
        return None
    players, arrivals = [], [first]
    for seat in timeline.seats():
        for field in (f"{seat}.card1", f"{seat}.card2", f"{seat}.label"):
            runs = [run for run in timeline.runs(field) if run.value and run.snapshots.stop > first]
            if field.endswith("label"):
                runs = [run for run in runs if run.value in _DECISIONS]
            else:
                arrivals += [run.snapshots.start for run in runs[:1]]
            players += [seat for run in runs if run.steady]
    latest_ms = snapshots[first].moment.time_ms + _LONGEST_DEAL_MS
    last = max(at for at in arrivals if snapshots[at].moment.time_ms <= latest_ms)
    earlier = snapshots[first - 1].screen if first else timeline.before
    return Dealing(
        first, last, sorted(set(players)), bool(earlier) and len(with_cards(earlier)) < 2
    )


def before_play(timeline: Timeline, dealing: Dealing, lag_ms: int) -> Iterator[int]:
    """The snapshots from the deal up to the first action, in which no chips are on their way."""
    for at in range(dealing.first, len(timeline.snapshots)):
        screen = timeline.snapshots[at].screen
        has_acted = any(screen.get(f"{seat}.label") in _DECISIONS for seat in dealing.players)
        if at > dealing.first and (has_acted or screen.get(BOARD[0])):
            return
        if not _is_sliding(timeline, at, lag_ms):
            yield at


def _is_sliding(timeline: Timeline, at: int, lag_ms: int) -> bool:
    """Whether chips that have left a stack are about to show somewhere else."""
    now, *later = timeline.snapshots[at:]
    for moment, screen, _ in later:
        changed = [field for field in screen if screen[field] != now.screen.get(field)]
        names = {field.rpartition(".")[2] for field in changed}
        if moment.time_ms - now.moment.time_ms > lag_ms or "stack" in names:
            return False
        if names & {"bet", *MIDDLE}:
            return True
    return False
