"""JuariBot's model: what is done rarely is done with rare hands. It never looks at anyone's cards.

A player who goes at least this far in one round of five is taken to hold the best fifth of what
that player could still have. A call gives a lower and an upper bound, a raise only a lower one.
The further a holding lies outside them, the more its weight goes down.
"""

from typing import NamedTuple

from pipeline.models.experience import response_rates
from pipeline.models.orders import Order, odds_order, starting_order
from pipeline.models.reader import Reader
from pipeline.models.spots import CALL, FOLD, Spot
from pipeline.odds.cards import Cards
from pipeline.odds.evaluator import Floats


class _Falloff(NamedTuple):
    """How the weights outside the bounds go down."""

    steepness: float
    below: float
    above: float
    """The least that is left of a weight on each side."""


_BEFORE_THE_FLOP = _Falloff(steepness=2.7, below=0.02, above=0.6)
_AFTER_THE_FLOP = _Falloff(steepness=1.8, below=0.35, above=0.65)


class JuariReader(Reader):
    def expect(self, spot: Spot) -> Floats:
        return response_rates(spot.situation, *self._experience(spot))

    def staying(self, spot: Spot) -> Floats:
        lower, _ = self.bounds(spot, CALL)
        staying: Floats = 1 / (1 + _order(spot).odds_against(lower) ** _falloff(spot).steepness)
        return staying

    def likelihood(self, spot: Spot, outcome: int) -> Floats:
        (lower, upper), order, falloff = self.bounds(spot, outcome), _order(spot), _falloff(spot)
        too_weak = order.odds_against(lower).clip(1) ** -falloff.steepness
        too_strong = order.odds_against(upper).clip(max=1) ** falloff.steepness
        kept: Floats = too_weak.clip(falloff.below) * too_strong.clip(falloff.above)
        return kept

    def bounds(self, spot: Spot, outcome: int) -> list[float]:
        """What an action would say of the relative strength. Ask before the reader sees it."""
        fold, _, raise_ = self.expect(spot).tolist()
        if outcome == FOLD:
            shares = (0, fold)
        elif outcome == CALL:
            shares = (fold if spot.situation.price else 0, 1 - raise_)
        else:
            shares = (1 - raise_, 1)
        return _order(spot).cuts(self.weights(spot.seat, spot.board), shares)


def _falloff(spot: Spot) -> _Falloff:
    return _AFTER_THE_FLOP if spot.board else _BEFORE_THE_FLOP


def relative_strength(spot: Spot, hole: Cards) -> float:
    """A holding's place among all that the board allows, by its odds of winning."""
    return _order(spot).place_of(hole)


def _order(spot: Spot) -> Order:
    return odds_order(spot.board) if spot.board else starting_order(spot.situation)
