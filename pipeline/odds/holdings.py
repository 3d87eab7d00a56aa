"""Strength and potential of all 1,326 holdings on one board, for models that re-weight a range.

Each value is what `strength` gives for that holding against one opponent. It is 0 for a holding
that uses a card of the board, or that leaves the opponent nothing to hold.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.odds.cards import FULL_BOARD, NAMES, Cards, live_cards
from pipeline.odds.evaluator import CardSets, Floats, Integers
from pipeline.odds.ranges import HOLDING_SETS, HOLDINGS, without
from pipeline.odds.strength import require_flop
from pipeline.poker.cards import SUITS

_BOARDS_KEPT = 4  # 5.5 MB each; every action of a street asks about the same board
_ROUNDING = 1e-12  # what subtraction may leave of a range's weight, where none is left


class Potentials(NamedTuple):
    """Arrays in the order of `HOLDINGS`, looking one card ahead."""

    hs: Floats
    ppot: Floats
    npot: Floats
    ehs: Floats


def all_strengths(board: Cards, against: Floats | None = None) -> Floats:
    """The hand strength of every holding against a range; by default, against any hand."""
    leading, trailing = _standing(board, _opponent(board, against))
    return _ratio(leading, leading + trailing)


def all_potentials(board: Cards, against: Floats | None = None) -> Potentials:
    """Strength, potentials and effective strength of every holding, to about six decimals."""
    weights = _opponent(board, against)
    leading, trailing = _standing(board, weights)
    gained, lost = np.zeros((2, len(HOLDINGS)))
    if len(board) < FULL_BOARD:
        possible, overtaking = _overtaking(tuple(sorted(board)))
        narrow = weights[possible].astype(np.float32)
        gained[possible], lost[possible] = overtaking @ narrow, narrow @ overtaking
    hs = _ratio(leading, leading + trailing)
    ppot, npot = _ratio(gained, trailing), _ratio(lost, leading)
    return Potentials(hs, ppot, npot, hs * (1 - npot) + (1 - hs) * ppot)


def _opponent(board: Cards, against: Floats | None) -> Floats:
    require_flop(board)
    weights = without(np.ones(len(HOLDINGS)) if against is None else against, board)
    return weights / (weights.max() or 1)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > _ROUNDING).clip(0, 1)


def _standing(board: Cards, weights: Floats) -> tuple[Floats, Floats]:
    """The weight that each holding is ahead of, and behind, with half of the ties in each."""
    shared = CardSets.of(board)
    possible = HOLDING_SETS.avoid(shared)
    ranks, level = np.unique((HOLDING_SETS + shared).ranks() * possible, return_inverse=True)
    high, low = HOLDINGS.T * len(ranks) + level
    cells = len(NAMES) * len(ranks)
    by_card = np.bincount(high, weights, cells) + np.bincount(low, weights, cells)
    by_card = by_card.reshape(len(NAMES), -1)

    def among_the_rest(sums: Floats) -> Floats:
        # Holdings that share a card are taken out. That takes the holding's own half out twice.
        rest: Floats = sums.sum(0)[level] / 2 - sums.take(high) - sums.take(low) + weights / 2
        return rest * possible

    below = by_card.cumsum(1) - by_card / 2
    return among_the_rest(below), among_the_rest(by_card.sum(1, keepdims=True) - below)


@lru_cache(_BOARDS_KEPT)
def _overtaking(board: tuple[int, ...]) -> tuple[Integers, NDArray[np.float32]]:
    """The possible holdings, and what the next card gains each (row) against each (column).

    Passing from behind gains 1 and drawing level a half; leaving a tie gains a half. This is
    worked out for kinds of holdings, of which there are a tenth as many, and then spread.
    """
    shared, live = CardSets.of(board), np.array(live_cards(board))
    possible = np.flatnonzero(HOLDING_SETS.avoid(shared))
    holdings, cards = HOLDING_SETS[possible], CardSets.of(live[:, None, None])
    _, first, kind = np.unique(_kinds(board)[possible], return_index=True, return_inverse=True)
    now = (holdings[first] + shared).ranks()
    # A kind's rank on a card is that of its members who do not hold the card; theirs is 0.
    ranks = (holdings + (cards + shared)).ranks() * holdings.avoid(cards)
    order = kind.argsort()
    starts = kind[order].searchsorted(np.arange(len(first)))
    later = np.maximum.reduceat(ranks[:, order], starts, axis=1)

    beats = later[:, :, None] > later[:, None, :]
    gains = (beats & (now[:, None] <= now)).view(np.uint8)
    gains += ~beats.transpose(0, 2, 1) & (now[:, None] < now)
    # Two holdings meet every next card but their own four.
    high, low = live.searchsorted(HOLDINGS[possible].T)
    mine = gains.sum(0, dtype=np.uint8)[kind] - gains[high, kind] - gains[low, kind]
    theirs = gains[high, :, kind] + gains[low, :, kind]
    halves = mine.take(kind, axis=1) - np.ascontiguousarray(theirs.T).take(kind, axis=0)
    halves *= _apart(len(live))
    return possible, halves * np.float32(0.5 / (len(live) - 4))


def _kinds(board: Cards) -> Integers:
    """Equal for holdings that differ only in suits in which one more card makes no flush."""
    values, suits = np.divmod(HOLDINGS, len(SUITS))
    on_board = np.bincount(np.array(board) % len(SUITS), minlength=len(SUITS))
    drawing = on_board[suits] + 1 + (suits == suits[:, ::-1]) >= 4
    cards = np.where(drawing, HOLDINGS, len(NAMES) + values)
    kinds: Integers = cards.max(1) * 2 * len(NAMES) + cards.min(1)
    return kinds


@cache
def _apart(live: int) -> NDArray[np.bool_]:
    """Which holdings from a deck of this size share no card. It is the same for any such deck."""
    holdings = HOLDING_SETS[HOLDINGS[:, 0] < live]
    return holdings[:, None].avoid(holdings)
