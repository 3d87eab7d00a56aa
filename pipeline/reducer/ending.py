"""Checks the end of a course whose betting is over: the cards shown, and the payout."""

from collections.abc import Iterator, Sequence

from pipeline.poker.betting import Street
from pipeline.poker.money import to_decimal
from pipeline.reducer.cards import Cards
from pipeline.reducer.deal import Doubt
from pipeline.reducer.position import Phase, Position
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import BACK, WINNER, View


def showdown_doubts(timeline: Timeline, cards: Cards, end: Position) -> Iterator[Doubt]:
    last = len(timeline.snapshots) - 1
    if len(cards.board) != end.board_size:
        yield Doubt(f"{len(cards.board)} board cards were read, not {end.board_size}.", last)
        return
    contested = len(end.betting.contenders) > 1
    run_out = end.betting.street is not Street.RIVER  # dealt with every hand face up
    for player in end.betting.players:
        seat = player.seat
        if seat in cards.holes:
            if player.folded and BACK in timeline.agreed(f"{seat}.card1"):
                yield Doubt(f"Seat {seat} showed cards after it seemed to fold.", last)
        elif contested and not player.folded and (run_out or not _mucked(timeline, seat)):
            yield Doubt(f"The cards of seat {seat} could not be read at the showdown.", last)


def payout_doubts(end: Position, views: Sequence[View]) -> Iterator[Doubt]:
    last = len(views) - 1
    if end.phase is not Phase.PAID:
        yield Doubt("No payout that the rules allow was seen.", last)
        return
    for player, expected, shown in zip(
        end.betting.players, end.stacks, views[last].stacks, strict=True
    ):
        if shown != expected and (shown is not None or expected != player.stack):
            amount = to_decimal(expected, end.betting.game.rules.decimals)
            yield Doubt(f"Seat {player.seat} was not seen to end with {amount}.", last)


def _mucked(timeline: Timeline, seat: int) -> bool:
    """Whether a seat's cards still lay face down when the winner was named."""
    labels = [f"{other}.label" for other in timeline.seats()]
    for field in (f"{seat}.card1", f"{seat}.card2"):
        known = [run for run in timeline.runs(field) if run.steady and run.value]
        if not known or known[-1].value != BACK:
            return False
        if WINNER not in map(timeline.snapshots[known[-1].snapshots[-1]].screen.get, labels):
            return False
    return True
