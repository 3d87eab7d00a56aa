"""Poki's model: a probability triple (fold, call, raise) for every holding, at every decision.

How often a player does each thing is learned without cards. Which holdings do it is assumed at
first: the best of the player's range raise, the worst fold, and the edges are soft. Known cards
then correct that picture, and it is scaled again to agree with the learned rates.
"""

from typing import NamedTuple

import numpy as np

from pipeline.models.experience import Experience, outcome_rates
from pipeline.models.groups import draws, groups, weak
from pipeline.models.keys import Showed
from pipeline.models.orders import Order, effective_order, odds_of, starting_order
from pipeline.models.reader import Reader
from pipeline.models.spots import CALL, FOLD, RAISE, RIVER, SIZES, Situation, Spot
from pipeline.odds.evaluator import Floats


class _Assumptions(NamedTuple):
    sharpness: float
    """Of the edges between the holdings that fold, call and raise."""
    raise_rate: float
    """How often the best holdings raise."""
    bluffs: float
    """The share of raises that are made with any holding at all."""


_BEFORE_THE_FLOP = _Assumptions(sharpness=2.2, raise_rate=0.8, bluffs=0.04)
_AFTER_THE_FLOP = _Assumptions(sharpness=2.0, raise_rate=0.7, bluffs=0.6)
_NOISE = 0.01  # the share of decisions that have nothing to do with the cards
_DRAW_BONUS = np.array([[1], [2]])  # for calling and for raising, beyond a draw's strength
_USUAL_BLUFFS, _BLIND_BLUFFS = 0.2, 0.5  # the second is of one who bets without looking

# So many observations weigh as much as what was expected without them.
_CARD_PRIOR, _OWN_CARD_PRIOR, _SIZE_PRIOR, _BLUFF_PRIOR = 12, 100, 30, 15
_SCALINGS = 8


class PokiReader(Reader):
    def triples(self, spot: Spot) -> Floats:
        weights = self.weights(spot.seat, spot.board)
        return triples(spot.situation, spot.board, weights, *self._experience(spot))

    def expect(self, spot: Spot) -> Floats:
        weights = self.weights(spot.seat, spot.board)
        chances: Floats = self.triples(spot) @ weights / weights.sum()
        return chances

    def staying(self, spot: Spot) -> Floats:
        staying: Floats = 1 - self.triples(spot)[FOLD]
        return staying

    def likelihood(self, spot: Spot, outcome: int) -> Floats:
        chances: Floats = self.triples(spot)[min(outcome, RAISE)]
        if outcome < RAISE or spot.situation.fixed_limit:
            return chances
        # Known cards also say which groups favour this size of bet.
        for held in self._population.held_in(spot.situation)[:1]:
            raises = held[RAISE:]
            share = (raises[outcome - RAISE].sum() + 1) / (raises.sum() + SIZES)
            by_group = raises[outcome - RAISE] / share + _SIZE_PRIOR
            chances *= (by_group / (raises.sum(0) + _SIZE_PRIOR))[groups(spot.board)]
        return chances


def triples(
    situation: Situation,
    board: tuple[int, ...],
    weights: Floats,
    own: Experience,
    everyone: Experience,
) -> Floats:
    """For a player with this range: rows for folding, calling and raising, by holding."""
    fold, call, *raises = outcome_rates(situation, own, everyone).tolist()
    rates, weights = np.array([fold, call, sum(raises)]), weights / weights.sum()
    if board:
        found = _assumed(effective_order(board), weights, rates, _AFTER_THE_FLOP)
        bluffs = bluff_rate(situation.fixed_limit, own, everyone)
        if situation.street == RIVER:
            found[RAISE] *= np.where(weak(board), odds_of(bluffs) / odds_of(_USUAL_BLUFFS), 1)
        else:
            found[CALL:] *= 1 + _DRAW_BONUS * draws(board)
            # The more a player is caught bluffing, the less the earlier rounds are believed.
            blind = np.interp(bluffs, (_USUAL_BLUFFS, _BLIND_BLUFFS), (0, 1))
            found = (1 - blind) * found + blind * rates[:, None]
    else:
        found = _assumed(starting_order(situation), weights, rates, _BEFORE_THE_FLOP)
    found = _scaled(found, weights, rates)
    for side, prior in ((everyone, _CARD_PRIOR), (own, _OWN_CARD_PRIOR)):
        for held in side.held_in(situation):
            seen = np.add.reduceat(held, (FOLD, CALL, RAISE)).take(groups(board), axis=1)
            found = _scaled(prior * found + seen, weights, rates)
    return found


def bluff_rate(fixed_limit: int, own: Experience, everyone: Experience) -> float:
    """The share of a player's last bets on the river that are made with a weak holding."""
    rate = _USUAL_BLUFFS
    for side in (everyone, own):
        value, bluffs = (side.showed[Showed(fixed_limit, bluff)] for bluff in (0, 1))
        rate = (bluffs + _BLUFF_PRIOR * rate) / (value + bluffs + _BLUFF_PRIOR)
    return rate


def _assumed(order: Order, weights: Floats, rates: Floats, assumed: _Assumptions) -> Floats:
    fold, _, raise_ = rates.tolist()
    bluffs, raise_rate = assumed.bluffs * raise_, max(assumed.raise_rate, raise_)
    cuts = order.cuts(weights, (fold, 1 - (raise_ - bluffs) / raise_rate))
    playable, strong = (1 / (1 + order.odds_against(cut) ** assumed.sharpness) for cut in cuts)
    raises = bluffs + (1 - bluffs) * raise_rate * strong
    calls = (1 - raises) * playable
    triples: Floats = np.array([1 - raises - calls, calls, raises]) + _NOISE * rates[:, None]
    return triples


def _scaled(triples: Floats, weights: Floats, rates: Floats) -> Floats:
    """Iterative proportional fitting: over the whole range, the triples come to the rates."""
    factors = np.ones(len(rates))
    for _ in range(_SCALINGS):
        factors = rates / (triples @ (weights / (factors @ triples)) + 1e-300)
    scaled: Floats = triples * factors[:, None] / (factors @ triples)
    return scaled
