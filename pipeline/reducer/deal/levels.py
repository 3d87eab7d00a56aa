"""Which small blinds a hand may have had. The level is not drawn, only what was posted."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.poker.rules import HouseRules
from pipeline.reducer.deal.deal import Deal
from pipeline.reducer.segment.number import serial_of

_DOUBLINGS_TO_TRUST_A_PERIOD = 2
_LONGEST_REACH = 20  # hands; an older level says too little
_MOST_REMEMBERED = 40


class Level(NamedTuple):
    """The small blind of a verified hand."""

    game: str
    hand: int
    small: int


def remember(history: Sequence[Level], level: Level) -> list[Level]:
    """Add a level to its game's history, which keeps the first and last hand of each."""
    kept = [old for old in history if old.game == level.game and old.hand < level.hand]
    if len(kept) >= 2 and kept[-2].small == kept[-1].small == level.small:
        kept.pop()
    return [*kept, level][-_MOST_REMEMBERED:]


def small_blinds(
    deal: Deal, number: str | None, history: Sequence[Level], rules: HouseRules
) -> list[int]:
    """Every level that the search must weigh. If two fit, the hand is not verified."""
    ratio, stacks = rules.big_blind_ratio, dict(deal.stacks)
    levels = set()
    for seat, bet in deal.first_bets:
        if bet < stacks.get(seat, 0):  # an all-in may be short of the blind
            if seat == deal.seats[0]:
                levels.add(bet)
            if bet % ratio == 0:
                levels.add(bet // ratio)
    if scheduled := _scheduled(number, history, sum(stacks.values()) // ratio, rules):
        levels |= scheduled
    else:
        # The least bet that was seen may have been a raise.
        levels |= {min(levels, default=0) // 2} - {0}
        # Stand-ins for the levels at which both blinds are all in.
        (_, small), (_, big) = deal.stacks[:2]
        least = max(small, -(-big // ratio))
        levels |= {least, least + 1, sum(stacks.values())}
    return sorted(levels)


def _scheduled(
    number: str | None, history: Sequence[Level], cap: int, rules: HouseRules
) -> set[int]:
    now = serial_of(number)
    if rules.blind_levels != "doubling" or now is None:
        return set()
    previous = [level for level in history if level.game == now.game and level.hand < now.hand]
    if not previous or now.hand - previous[-1].hand > _LONGEST_REACH:
        return set()
    first, last = previous[0], previous[-1]

    def at(hand: int, period: int) -> int:
        doublings = (hand - 1) // period - (first.hand - 1) // period
        return min(cap, first.small << min(doublings, 64))

    # A client may raise the blinds by the clock, so a count of hands must first prove itself.
    if len({level.small for level in previous}) > _DOUBLINGS_TO_TRUST_A_PERIOD:
        periods = [
            period
            for period in range(1, min(now.hand, 1000) + 1)
            if all(at(level.hand, period) == level.small for level in previous)
        ]
        if periods:
            return {at(now.hand, period) for period in periods}
    return {min(cap, last.small << doublings) for doublings in range(now.hand - last.hand + 1)}
