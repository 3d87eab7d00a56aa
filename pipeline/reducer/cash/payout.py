"""The payout of a raked hand. The winners' stacks say what the house kept."""

from math import ceil, floor

from pipeline.poker.betting import Street
from pipeline.poker.money import to_decimal
from pipeline.poker.pots import Settlement, paid_as, totals, unmatched
from pipeline.reducer.cash.window import is_bare
from pipeline.reducer.deal import Doubt
from pipeline.reducer.position import Position
from pipeline.reducer.scale import Scale
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import CASH_OUT, is_idle
from pipeline.streams.messages import Sight


def raked_payout(timeline: Timeline, end: Position, scale: Scale) -> Settlement | Doubt:
    due, rules, last = end.settlement, end.betting.game.rules, len(timeline.snapshots) - 1
    assert due is not None
    gross, screen = totals(due.awards), timeline.snapshots[last].screen
    for seat in timeline.seats():
        if CASH_OUT in timeline.agreed(f"{seat}.label"):
            return Doubt(f"Seat {seat} cashed out, so its result is not the cards'.", last)
    # A rake is rounded up at most, but nobody takes a cent from the blinds alone.
    is_flopless = end.betting.street is Street.PREFLOP and len(end.betting.contenders) == 1
    paid, rounded = {}, floor if is_flopless else ceil
    for seat, chips in gross.items():
        run = timeline.run_at(f"{seat}.stack", last)
        if not run.steady or (stack := scale.exact(run.value)) is None:
            return Doubt(f"What seat {seat} won could not be read exactly.", last)
        paid[seat] = stack - due.stacks[seat] + chips
        # The house rounds a split pot in its own way, perhaps to whole chips.
        splits = sum(len(award.shares) > 1 for award in due.awards if seat in award.shares)
        odd = splits * (1 if paid[seat] % 10**rules.decimals else 10**rules.decimals)
        if not chips - rounded(chips * rules.max_rake) - odd <= paid[seat] <= chips + odd:
            amounts = [to_decimal(count, rules.decimals) for count in (chips, max(0, paid[seat]))]
            return Doubt(f"Seat {seat} is due {amounts[0]}, but gained {amounts[1]}.", last)
    rake = gross.total() - sum(paid.values())
    if rake < 0:
        return Doubt("More was paid out than the pot held.", last)
    if (shown := _raked_pot(timeline, end, scale)) and shown > sum(paid.values()):
        amounts = [to_decimal(count, rules.decimals) for count in (shown, sum(paid.values()))]
        return Doubt(f"The pot showed {amounts[0]}, but only {amounts[1]} was paid out.", last)
    if rake and len(due.awards) > 1 and not (is_bare(screen) or is_idle(screen)):
        return Doubt("Not every pot was seen to be paid.", last)
    first = min(timeline.run_at(f"{seat}.stack", last).snapshots.start for seat in paid)
    if rake and timeline.snapshots[first - 1].sight is not Sight.VISIBLE:
        return Doubt("The payout itself was not seen, so the rake is unknown.", first)
    return paid_as(due, paid)


def _raked_pot(timeline: Timeline, end: Position, scale: Scale) -> int | None:
    """The pot as it lay through a showdown, if the rake had plainly been taken from it."""
    if len(end.betting.contenders) < 2:
        return None  # it is pushed at once, perhaps before it shows the last of the rake
    field = "total" if timeline.shows("total") else "pot"
    gross = end.pot - sum(unmatched(end.betting).values())
    counts = (scale.exact(run.value) for run in reversed(timeline.runs(field)) if run.steady)
    least = gross - ceil(gross * end.betting.game.rules.max_rake)
    last = next((count for count in counts if count and count >= least), gross)
    return last if last < gross else None
