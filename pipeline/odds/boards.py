"""All the ways to finish a board.

Before the flop there are 1.7 million, but few of their suits matter. A board on which nobody can
make a flush is known by its values. Any other is known by the cards of its one long suit and the
values of the rest. So some tens of thousands of boards, each with a count, stand for them all.
"""

from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from pipeline.odds.cards import FULL_BOARD, Cards, live_cards
from pipeline.odds.evaluator import LANE, SUIT_KEYS, VALUE_KEYS, CardSets, Floats, Integers, subsets
from pipeline.poker.cards import RANKS, SUITS

_CHOOSE = np.array([[comb(n, k) for k in range(FULL_BOARD + 1)] for n in range(len(SUITS) + 1)])
_FLUSH = 5


class _Values(NamedTuple):
    """Every way to choose some cards when only their values count."""

    sums: Integers
    picks: Integers
    """For each card, its value and how many of that value are chosen, as an index for `ways`."""

    def ways(self, available: Integers) -> Floats:
        """How many sets of real cards each choice stands for, given the cards of each value."""
        ways: Floats = _CHOOSE[available].astype(np.float64).take(self.picks).prod(0)
        return ways


class _LongSuit(NamedTuple):
    """Boards with so many cards of one suit: a row for each such set, a column for the rest."""

    bits: Integers
    sums: Integers
    plain: Integers
    """The place of the same values among the boards without suits."""


def every_runout(board: Cards, seen: Cards) -> CardSets:
    """The finished boards one by one, for a board of three cards or more."""
    live = np.array(live_cards(board, seen), np.int64)
    return CardSets.of(live[subsets(len(live), FULL_BOARD - len(board))]) + CardSets.of(board)


def distinct_boards(holes: Integers, dead: Cards) -> tuple[CardSets, Floats]:
    """Boards that stand for all that these holdings can meet, and how many each stands for."""
    live = np.ones((len(RANKS), len(SUITS)), np.int64)
    live.flat[[*holes.flat, *dead]] = 0
    available = live.sum(1)
    values = _values(FULL_BOARD)
    plain_counts = values.ways(available)
    keys, masks, counts = [], [], []
    for suit in range(len(SUITS)):
        most_held = int((holes % len(SUITS) == suit).sum(1).max())
        gone = (1 - live[:, suit]) @ (1 << np.arange(len(RANKS)))
        for length in range(_FLUSH - most_held, FULL_BOARD + 1):
            long = _long_suit(length)
            rows = np.flatnonzero(long.bits & gone == 0)
            ways = _values(FULL_BOARD - length).ways(available - live[:, suit])
            keys.append(long.sums[rows].ravel() + length * SUIT_KEYS[suit])
            masks.append(np.repeat(long.bits[rows] << LANE * suit, len(ways)))
            counts.append(np.tile(ways, len(rows)))
            plain_counts -= np.bincount(long.plain[rows].ravel(), counts[-1], len(plain_counts))
    keys.append(values.sums)
    masks.append(np.zeros_like(values.sums))
    counts.append(plain_counts)
    return CardSets(np.concatenate(keys), np.concatenate(masks), FULL_BOARD), np.concatenate(counts)


@cache
def _values(size: int) -> _Values:
    chosen = np.array(list(combinations_with_replacement(range(len(RANKS)), size)), np.int64)
    repeats = (chosen[:, :, None] == chosen[:, None, :]).sum(2)
    repeats[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = 0  # a value is counted at its first card
    picks = chosen * _CHOOSE.shape[1] + repeats
    return _Values(VALUE_KEYS[chosen].sum(1), np.ascontiguousarray(picks.T))


@cache
def _long_suit(length: int) -> _LongSuit:
    suited = subsets(len(RANKS), length)
    sums = VALUE_KEYS[suited].sum(1)[:, None] + _values(FULL_BOARD - length).sums
    plain = _values(FULL_BOARD).sums
    order = plain.argsort()
    return _LongSuit((1 << suited).sum(1), sums, order[plain.searchsorted(sums, sorter=order)])
