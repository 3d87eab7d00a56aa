"""Who gets which chips once the betting is over."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pipeline.poker.betting import Betting


class Award(NamedTuple):
    """One pot: the main pot or a side pot."""

    eligible: tuple[int, ...]
    shares: dict[int, int]


class Settlement(NamedTuple):
    returned: dict[int, int]
    """The part of a bet that nobody matched, by seat."""
    awards: list[Award]
    stacks: dict[int, int]


def settle(state: Betting, ranks: Mapping[int, int]) -> Settlement | None:
    """Divide the pots among the contenders; those without a rank have mucked.

    None if some contested pot has no ranked hand to go to.
    """
    players = state.players[::-1] if len(state.players) == 2 else state.players
    spent = {player.seat: player.spent for player in players}  # from the button's left
    *_, (matched, _), (most, top) = sorted((chips, seat) for seat, chips in spent.items())
    returned = {top: most - matched} if most > matched else {}
    spent[top] = matched

    contenders = [player.seat for player in players if not player.folded]
    pots: Counter[tuple[int, ...]] = Counter()
    eligible = tuple(contenders)
    for low, high in pairwise(sorted({0, *spent.values()})):
        # Chips that only folded players matched fall to the last pot.
        eligible = tuple(seat for seat in contenders if spent[seat] >= high) or eligible
        pots[eligible] += (high - low) * sum(chips >= high for chips in spent.values())

    awards = []
    stacks = {player.seat: player.stack + returned.get(player.seat, 0) for player in players}
    pooled: Counter[tuple[int, ...]] = Counter()
    for eligible, amount in pots.items():
        if not (winners := tuple(_best(eligible, ranks))):
            return None
        earlier = pooled[winners] if state.rules.odd_chips == "pooled" else 0
        pooled[winners] += amount
        shares = {
            seat: _share(earlier + amount, place, winners) - _share(earlier, place, winners)
            for place, seat in enumerate(winners)
        }
        for seat, share in shares.items():
            stacks[seat] += share
        awards.append(Award(tuple(sorted(eligible)), shares))
    return Settlement(returned, awards, stacks)


def _share(amount: int, place: int, winners: Sequence[int]) -> int:
    each, odd = divmod(amount, len(winners))
    return each + (place < odd)


def _best(seats: Sequence[int], ranks: Mapping[int, int]) -> Sequence[int]:
    if len(seats) == 1:
        return seats
    top = max(ranks.get(seat, 0) for seat in seats)
    return [seat for seat in seats if ranks.get(seat) == top]
