"""The payout of a raked hand. The winners' stacks say what the house kept."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from math import ceil, floor
from typing import NamedTuple

from pipeline.messages import Sight
from pipeline.poker.betting import Kind, Street
from pipeline.poker.money import to_decimal
from pipeline.poker.pots import Settlement, paid_as, totals
from pipeline.reducer.deal.first_bets import Doubt
from pipeline.reducer.observe.amounts import Scale
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import CASH_OUT, is_idle
from pipeline.reducer.search.candidates import Candidate
from pipeline.reducer.search.node import Position
from pipeline.reducer.segment.window import is_bare

_MOST_PAYMENTS = 8  # that are told apart as they leave the pot


class Payout(NamedTuple):
    settlement: Settlement
    is_rake_shown: bool = False
    """Whether the pot was seen with just that much taken out."""


def raked_payout(timeline: Timeline, course: Candidate, scale: Scale) -> Payout | Doubt:
    end, last = course.end, len(timeline.snapshots) - 1
    assert end.settlement is not None
    for seat in timeline.seats():
        if CASH_OUT in timeline.agreed(f"{seat}.label"):
            return Doubt(f"Seat {seat} cashed out, so its result is not the cards'.", last)
    if isinstance(paid := _gains(timeline, end, scale), Doubt):
        return paid
    due, screen = end.settlement, timeline.snapshots[last].screen
    gross, net = sum(award.amount for award in due.awards), sum(paid.values())
    if net > gross:
        return Doubt("More was paid out than the pot held.", last)
    if net < gross and len(due.awards) > 1 and not (is_bare(screen) or is_idle(screen)):
        return Doubt("Not every pot was seen to be paid.", last)
    first = min(timeline.run_at(f"{seat}.stack", last).snapshots.start for seat in paid)
    if net < gross and timeline.snapshots[first - 1].sight is not Sight.VISIBLE:
        return Doubt("The payout itself was not seen, so the rake is unknown.", first)

    settlement, pots = paid_as(due, paid), _final_pots(timeline, course, scale)
    is_shown = net < gross and not {net, net + sum(due.returned.values())}.isdisjoint(pots)
    if not is_shown and (shown := _other_pot(pots, end, settlement)):
        amounts = [to_decimal(count, scale.decimals) for count in (shown, net)]
        problem = f"The pot showed {amounts[0]}, but {amounts[1]} was paid out."
        return Doubt(problem, last, min(paid))
    return Payout(settlement, is_shown)


def _gains(timeline: Timeline, end: Position, scale: Scale) -> dict[int, int] | Doubt:
    """What each winner took from the pots, if the rake and odd chips allow it."""
    due, rules, last = end.settlement, end.betting.game.rules, len(timeline.snapshots) - 1
    assert due is not None
    # A rake is rounded up at most, but nobody takes a cent from the blinds alone.
    is_flopless = end.betting.street is Street.PREFLOP and len(end.betting.contenders) == 1
    paid, rounded, chip = {}, floor if is_flopless else ceil, _smallest_chip(end)
    for seat, chips in totals(due.awards).items():
        run = timeline.run_at(f"{seat}.stack", last)
        if not run.steady or (stack := scale.exact(run.value)) is None:
            return Doubt(f"What seat {seat} won could not be read exactly.", last)
        paid[seat] = stack - due.stacks[seat] + chips
        # The house rounds a split pot in its own way.
        splits = sum(len(award.shares) > 1 for award in due.awards if seat in award.shares)
        odd = splits * (1 if paid[seat] % chip else chip)
        least = max(min(chips, 1), chips - rounded(chips * rules.max_rake) - odd)
        if not least <= paid[seat] <= chips + odd:
            amounts = [to_decimal(count, rules.decimals) for count in (chips, max(0, paid[seat]))]
            return Doubt(f"Seat {seat} is due {amounts[0]}, but gained {amounts[1]}.", last, seat)
    return paid


def _smallest_chip(end: Position) -> int:
    whole: int = 10**end.betting.game.rules.decimals
    return 1 if any(move.chips % whole for move in end.moves) else whole


def _final_pots(timeline: Timeline, course: Candidate, scale: Scale) -> list[int]:
    """What the pot steadily showed once the last bet was matched, the latest last."""
    moves = course.end.moves
    called = max((n for n, move in enumerate(moves) if move.kind is Kind.CALL), default=0)
    since = course.first_view_with(called)
    runs = (run for field in ("pot", "total") for run in timeline.runs(field))
    final = [run for run in runs if run.steady and run.snapshots.stop > since + 1]
    counts = (scale.exact(run.value) for run in sorted(final, key=lambda run: run.snapshots.stop))
    return [count for count in counts if count]


def _other_pot(pots: Iterable[int], end: Position, paid: Settlement) -> int | None:
    """The pot with a rake plainly taken from it, if it is not the rake that was paid."""
    gross, shares = sum(award.amount for award in paid.awards), totals(paid.awards)
    least = gross - ceil(gross * end.betting.game.rules.max_rake)
    shown = next((pot for pot in reversed([*pots]) if pot >= least), gross)
    if shown >= gross or shown in _remainders(paid, shares):
        return None
    # With no showdown it is pushed at once, perhaps before it shows the last of the rake.
    return None if shown > shares.total() and len(end.betting.contenders) < 2 else shown


def _remainders(paid: Settlement, shares: Mapping[int, int]) -> set[int]:
    """What may lie in the middle while the pots are paid one by one."""
    parts = [share for award in paid.awards for share in award.shares.values()][:_MOST_PAYMENTS]
    gone = (sum(some) for count in range(len(parts)) for some in combinations(parts, count))
    return {sum(shares.values()) - chips for chips in gone}
