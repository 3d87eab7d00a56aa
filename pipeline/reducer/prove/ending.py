"""Checks the end of a course whose betting is over: the cards shown, and the payout."""

from collections.abc import Iterator

from pipeline.messages import Sight
from pipeline.poker.betting import Kind, Street
from pipeline.poker.money import to_decimal
from pipeline.reducer.deal.first_bets import Doubt
from pipeline.reducer.observe.amounts import Scale
from pipeline.reducer.observe.cards import Cards
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BACK, WINNER, View, is_face
from pipeline.reducer.prove.payout import Payout, raked_payout
from pipeline.reducer.search.candidates import Candidate
from pipeline.reducer.search.node import Position

_SHOW_MS = 600
"""Cards that are shown stay in view for this long at least."""


def showdown_doubts(timeline: Timeline, cards: Cards, end: Position) -> Iterator[Doubt]:
    last = len(timeline.snapshots) - 1
    if len(cards.board) != end.board_size:
        yield Doubt(f"{len(cards.board)} board cards were read, not {end.board_size}.", last)
        return
    contested = len(end.betting.contenders) > 1
    run_out = end.betting.street is not Street.RIVER
    # Only a cash table lets a player who is all in keep the cards down.
    must_show = run_out and not end.betting.game.rules.cash
    for player in end.betting.players:
        seat = player.seat
        if seat in cards.holes:
            had_backs = BACK in timeline.agreed(f"{seat}.card1")
            if player.folded and had_backs and Kind.FOLD not in timeline.agreed(f"{seat}.label"):
                yield Doubt(f"Seat {seat} showed cards after it seemed to fold.", last)
        elif contested and not player.folded and (must_show or not _mucked(timeline, seat, end)):
            yield Doubt(f"The cards of seat {seat} could not be read at the showdown.", last)


def payout(timeline: Timeline, course: Candidate, view: View, scale: Scale) -> Payout | Doubt:
    """How the pots went, if the last view bears it out."""
    end, last = course.end, len(timeline.snapshots) - 1
    if end.settlement is None:
        return Doubt("No payout that the rules allow was seen.", last)
    paid = raked_payout(timeline, course, scale) if end.is_settling else Payout(end.settlement)
    if isinstance(paid, Doubt):
        return paid
    rounded = dict(view.rounded)
    for player, shown in zip(end.betting.players, view.stacks, strict=True):
        expected = paid.settlement.stacks[player.seat]
        if (about := rounded.get(f"{player.seat}.stack")) and about.least <= expected <= about.most:
            continue
        if shown != expected and (shown is not None or about or expected != player.stack):
            amount = to_decimal(expected, scale.decimals)
            return Doubt(
                f"Seat {player.seat} was not seen to end with {amount}.", last, player.seat
            )
    return paid


def _mucked(timeline: Timeline, seat: int, end: Position) -> bool:
    """Whether a seat's cards still lay face down when the winner was named, or were taken away."""
    labels = [f"{other}.label" for other in timeline.seats()]
    for field in (f"{seat}.card1", f"{seat}.card2"):
        runs = timeline.runs(field)
        known = [run for run in runs if run.steady and run.value]
        if not known or known[-1].value != BACK:
            return False
        down = known[-1].snapshots[-1]
        later = [run for run in runs if run.snapshots.start > down]
        taken_away = (
            end.betting.game.rules.cash
            and timeline.frame_ms <= _SHOW_MS
            and all(snapshot.sight is Sight.VISIBLE for snapshot in timeline.snapshots[down:])
            and not any(is_face(run.value) or (run.value is None and run.steady) for run in later)
        )
        if not taken_away and WINNER not in map(timeline.snapshots[down].screen.get, labels):
            return False
    return True
