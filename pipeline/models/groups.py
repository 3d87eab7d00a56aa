"""Groups of holdings that are played alike, by which actions are counted where cards are known."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pipeline.odds.cards import FULL_BOARD
from pipeline.odds.evaluator import Integers
from pipeline.odds.holdings import all_strengths
from pipeline.odds.ranges import CLASS_OF, CLASSES, HOLDINGS
from pipeline.poker.cards import RANKS, SUITS

GROUPS = len(CLASSES)
STRONG_DRAW = 2

_STRENGTHS = np.array([0.15, 0.3, 0.5, 0.62, 0.72, 0.8, 0.87, 0.92, 0.96, 0.985])
_DRAWS = 3  # none; one value makes a straight; two values do, or a suit makes a flush
_WEAK_GROUPS = _DRAWS * (1 + _STRENGTHS.tolist().index(0.5))
_VALUES, _SUITS = np.divmod(HOLDINGS, len(SUITS))
_VALUE_BITS = np.bitwise_or.reduce(1 << _VALUES, axis=1)
_OF_SUIT = np.equal.outer(np.arange(len(SUITS)), _SUITS).sum(2)


def _straight_outs() -> Integers:
    """For each set of values, as bits: how many other values would complete a straight."""
    held = np.arange(1 << len(RANKS))
    wheel = 0b1111 | 1 << len(RANKS) - 1
    outs = np.zeros_like(held)
    for straight in (wheel, *(0b11111 << low for low in range(len(RANKS) - 4))):
        missing = straight & ~held
        outs |= missing * (np.bitwise_count(missing) == 1)
    return np.bitwise_count(outs).astype(np.int64)


_STRAIGHT_OUTS = _straight_outs()


@lru_cache(8)
def groups(board: tuple[int, ...]) -> Integers:
    """Before the flop, each holding's class; after it, its band of strength and its draw."""
    if not board:
        return CLASS_OF
    found: Integers = _DRAWS * _STRENGTHS.searchsorted(all_strengths(board))
    if len(board) == FULL_BOARD:
        return found
    shared = sum({1 << card // len(SUITS) for card in board})
    draws = (_STRAIGHT_OUTS[_VALUE_BITS | shared] - _STRAIGHT_OUTS[shared]).clip(0, STRONG_DRAW)
    suits = [card % len(SUITS) for card in board]
    for suit in set(suits):
        if suits.count(suit) in (2, 3):
            draws[_OF_SUIT[suit] == 4 - suits.count(suit)] = STRONG_DRAW
    found += draws
    return found


def draws(board: tuple[int, ...]) -> Integers:
    """0 for no draw, 1 for a gutshot, 2 for an open-ended or flush draw."""
    return groups(board) % _DRAWS


def weak(board: tuple[int, ...]) -> NDArray[np.bool_]:
    """The holdings that lose to most others, whose bets on the river are bluffs."""
    losing: NDArray[np.bool_] = groups(board) < _WEAK_GROUPS
    return losing
