"""When the cards of a cash hand were dealt, and to whom."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.poker.betting import POSTS, Kind
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import BOARD, MIDDLE, is_face, with_cards

_DECISIONS = frozenset(Kind) - POSTS
_LONGEST_DEAL_MS = 4000
_SHORTEST_HOLD_MS = 600
"""Cards lie at a seat for this long at least, even if its player has chosen to fold in advance."""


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


def overlooked(timeline: Timeline, dealing: Dealing, posters: Sequence[int]) -> int | None:
    """A seat with chips that may have had cards unseen. `posters` ends with the last blind."""
    snapshots, ring = timeline.snapshots, timeline.seats()
    early, late = snapshots[dealing.first].screen, snapshots[dealing.last].screen
    idle = [s for s in ring if s not in dealing.players and late.get(f"{s}.stack")]
    for seat in idle:
        cards = timeline.run_at(f"{seat}.card1", dealing.last)
        if cards.value is None and cards.ms >= _SHORTEST_HOLD_MS:
            return seat
    seen = range(dealing.first - 1, dealing.last + 1)
    if (
        dealing.was_watched
        and timeline.frame_ms <= _SHORTEST_HOLD_MS
        and timeline.is_unbroken(seen)
    ):
        return None
    # Anybody may have folded, up to the first player who has plainly yet to act.
    after = ring.index(posters[-1]) + 1
    for seat in ring[after:] + ring[:after]:
        if seat in idle:
            return seat
        has_paid = seat in posters or early.get(f"{seat}.stack") != late.get(f"{seat}.stack")
        if seat in with_cards(late) and not has_paid:
            break
    return None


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
