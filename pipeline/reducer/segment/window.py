"""Cuts a hand out of what a cash table showed, leaving out the comings and goings around it."""

from collections.abc import Iterator, Sequence

from pipeline.poker.betting import Kind
from pipeline.reducer.deal.first_bets import Start
from pipeline.reducer.observe.names import is_same_player
from pipeline.reducer.observe.timeline import Screen, Timeline
from pipeline.reducer.observe.view import BACK, BOARD, FADED, is_zero

_LATE_PAYMENTS = 3
"""Stack changes after the cards have gone that may still be the payout."""


def is_bare(screen: Screen) -> bool:
    """Whether the table shows no live card and no pot."""
    cards = [
        value
        for field, value in screen.items()
        if field[-6:] in (".card1", ".card2") and screen.get(f"{field[:-6]}.own_cards") != FADED
    ]
    return (
        "" in cards
        and not any(cards)
        and not any(map(screen.get, BOARD))
        and is_zero(screen.get("pot") or "")
    )


def windows(timeline: Timeline, start: Start, lag_ms: int) -> Iterator[Timeline]:
    """From the deal to each moment at which the payout may be complete, the earliest first."""
    snapshots, seats = timeline.snapshots, start.deal.seats
    bare = (
        at
        for at in range(start.snapshot, len(snapshots))
        if is_bare(snapshots[at].screen) and not _holds_cards_again(timeline, seats, at)
    )
    cleared = next(bare, len(snapshots) - 1)
    changes = {run.snapshots.start for seat in seats for run in timeline.runs(f"{seat}.stack")}
    hidden = {
        f"{seat}.{name}": gone
        for seat in seats
        if (gone := _departure(timeline, seat, seats, start.snapshot, lag_ms)) is not None
        for name in ("name", "stack", "label")
    }
    first = start.snapshot
    for last in [cleared, *sorted(at for at in changes if at > cleared)[:_LATE_PAYMENTS]]:
        # A stack is seen to rest only until the next one changes.
        stop = min((at for at in changes if at > last), default=len(snapshots))
        screens = (
            screen
            | {field: None for field, gone in hidden.items() if at >= gone and field in screen}
            for at, (_, screen, _) in enumerate(snapshots[first : last + 1], first)
        )
        yield timeline.retold(screens, first, stop)


def _holds_cards_again(timeline: Timeline, seats: Sequence[int], at: int) -> bool:
    """Cards vanish for a moment as they are turned over."""
    runs = (run for seat in seats for run in timeline.runs(f"{seat}.card1"))
    return any(run.value and run.steady and run.snapshots.start > at for run in runs)


def _departure(
    timeline: Timeline, seat: int, seats: Sequence[int], dealt_at: int, lag_ms: int
) -> int | None:
    """The snapshot from which a seat that has folded shows another player, or other chips."""
    if (folded := _fold(timeline, seat, seats, dealt_at)) is None:
        return None
    snapshots, changes = timeline.snapshots, []
    settled_ms = snapshots[folded].moment.time_ms + lag_ms
    for name in ("name", "stack"):
        last = None
        for run in timeline.runs(f"{seat}.{name}"):
            if run.value is None or not run.steady or run.snapshots.stop <= dealt_at:
                continue
            is_late = snapshots[run.snapshots.start].moment.time_ms > settled_ms
            is_same = is_same_player(last, run.value) if name == "name" else last == run.value
            is_other = run.snapshots.start > folded and last is not None and not is_same
            if is_other and (is_late or not run.value):
                changes.append(run.snapshots.start)
            last = run.value
    return min(changes, default=None)


def _fold(timeline: Timeline, seat: int, seats: Sequence[int], dealt_at: int) -> int | None:
    """The snapshot by which a seat is plainly out: it says so, or it is empty while others play."""
    labels = timeline.runs(f"{seat}.label")
    out = [run.snapshots.start for run in labels if run.value == Kind.FOLD and run.steady]
    held = [run for run in timeline.runs(f"{seat}.card1") if run.value and run.steady]
    if held and (gone := held[-1].snapshots.stop) < len(timeline.snapshots):
        for other in seats:
            run = timeline.run_at(f"{other}.card1", gone)
            if run.value == BACK and timeline.lasts(range(gone, run.snapshots.stop)):
                out.append(gone)
    return min((at for at in out if at >= dealt_at), default=None)
