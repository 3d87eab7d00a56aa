"""Orders of all the holdings, from the worst to the best, and places within a range."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pipeline.models.spots import Situation
from pipeline.odds.cards import FULL_BOARD, Cards
from pipeline.odds.evaluator import Floats, Integers
from pipeline.odds.holdings import all_potentials
from pipeline.odds.ranges import CLASS_OF, HOLDINGS, holding_index, without
from pipeline.odds.runouts import Runouts

QUICK_RUNOUTS = 72  # after the flop, each card comes three times
FULL_RUNOUTS = 2_000  # all that there are after the flop; before it, good to about a point
# People prize hands that can make the best hand of all, so the orders go by the odds of beating
# more opponents than there are.
_HEADS_UP_FIELD, _PREFLOP_FIELD, _POSTFLOP_FIELD = 2, 12, 6
_BOARDS_KEPT = 8
_EDGE = 1e-3


class Order(NamedTuple):
    level: Integers
    """Of each holding, from 0; holdings that are equally good share a level."""
    places: Floats
    """Of each level among all the holdings that the board allows, from 0 to 1."""

    @classmethod
    def by(cls, value: Floats, board: tuple[int, ...] = ()) -> "Order":
        level = np.unique(value.round(9), return_inverse=True)[1]
        return cls(level, _middles(level, any_holding(board)).clip(_EDGE, 1 - _EDGE))

    def place_of(self, hole: Cards) -> float:
        return float(self.places[self.level[holding_index(hole)]])

    def cuts(self, weights: Floats, shares: Sequence[float]) -> list[float]:
        """The places below which these shares of a range lie."""
        middles = _middles(self.level, weights)
        middles, places = (np.concatenate([[0], part, [1]]) for part in (middles, self.places))
        cuts: list[float] = np.interp(shares, middles, places).tolist()
        return cuts

    def odds_against(self, place: float) -> Floats:
        """For each holding: 1 at that place in the order, more below it, and less above."""
        return (odds_of(place) * (1 / self.places - 1)).take(self.level)


def odds_of(share: float) -> float:
    share = min(max(share, _EDGE**2), 1 - _EDGE**2)
    return share / (1 - share)


def _middles(level: Integers, weights: Floats) -> Floats:
    mass = np.bincount(level, weights)
    middles: Floats = (mass.cumsum() - mass / 2) / mass.sum()
    return middles


@lru_cache(_BOARDS_KEPT)
def any_holding(board: tuple[int, ...]) -> Floats:
    weights = without(np.ones(len(HOLDINGS)), board)
    weights.flags.writeable = False
    return weights


def starting_order(situation: Situation) -> Order:
    """The order in which people are taken to prefer starting hands."""
    return _rolled_out(_HEADS_UP_FIELD if situation.is_heads_up else _PREFLOP_FIELD)


def income_order(players: int) -> Order:
    """Nearly by income rate, at a fraction of the cost: by the odds of beating the whole table."""
    return _rolled_out(players - 1)


@lru_cache(_BOARDS_KEPT)
def effective_order(board: tuple[int, ...]) -> Order:
    """By Poki's optimistic effective strength, with two chances to improve for each card to come.

    The second chance stands for the bets that a completed draw goes on to win.
    """
    now, chances = all_potentials(board), 2 * (FULL_BOARD - len(board))
    return Order.by(1 - (1 - now.hs) * (1 - now.ppot) ** chances, board)


@lru_cache(_BOARDS_KEPT)
def odds_order(board: tuple[int, ...]) -> Order:
    """By JuariBot's odds of winning, with the cards to come dealt out."""
    return Order.by(runouts(board, QUICK_RUNOUTS).odds(_POSTFLOP_FIELD), board)


@lru_cache(_BOARDS_KEPT)
def runouts(board: tuple[int, ...], most: int) -> Runouts:
    return Runouts(board, most)


@cache
def _rolled_out(opponents: int) -> Order:
    odds = runouts((), FULL_RUNOUTS).odds(opponents)
    return Order.by((np.bincount(CLASS_OF, odds) / np.bincount(CLASS_OF))[CLASS_OF])
