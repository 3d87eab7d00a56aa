"""How Poki and JuariBot choose. Each gives the chances of folding, calling and raising."""

from collections.abc import Iterator
from math import exp

from msgspec import Struct, field

from pipeline.models.evaluation import Evaluation
from pipeline.models.orders import income_order
from pipeline.models.spots import CALL, FOLD, RIVER


class Triple(Struct, frozen=True):
    """The chances of folding, of checking or calling, and of betting or raising."""

    fold: float
    call: float
    raise_: float = field(name="raise")

    def __iter__(self) -> Iterator[float]:
        return iter((self.fold, self.call, self.raise_))


_OPENING = 1.4  # the share of hands that Poki raises, times the players still in
_RERAISING = 0.3  # what each bet faced leaves of that share
_BETTING_STRENGTH = (0.55, 0.72, 0.85)  # against no bet, a bet, and a raise
_SEMI_BLUFF_POTENTIAL, _SEMI_BLUFFS = 0.2, 0.5
_EQUITY_MARGIN = 0.05  # of equity, for the bets that are still to come
_STEP_WIDTH = 0.015

_NEVER_FOLD, _NEVER_CALL, _ALWAYS_RAISE = 0.5, 0.1, 0.7
_TEMPERATURE = 0.03  # of the pot, so that the size of a chip does not matter


def poki(evaluation: Evaluation) -> Triple:
    """Income rates before the flop; then effective strength, potential and the pot odds."""
    spot, at = evaluation.spot, evaluation.spot.situation
    is_last_bet = at.street == RIVER or spot.state.to_call == spot.state.actor.stack
    price = spot.state.pot_odds + (0 if is_last_bet else _EQUITY_MARGIN)
    if now := evaluation.strength:
        raises = _beyond(now.ehs_optimistic, _BETTING_STRENGTH[min(at.bets, 2)])
        if not at.price:
            raises = max(raises, _SEMI_BLUFFS * _beyond(now.ppot, _SEMI_BLUFF_POTENTIAL))
        stays = max(_beyond(now.ehs, price), _beyond(now.ppot, spot.state.pot_odds))
    else:
        top = 1 - income_order(len(spot.state.players)).place_of(evaluation.hole)
        opening = _OPENING / (1 + len(evaluation.opponents))
        raises = 1 / (1 + (top / (opening * _RERAISING ** (at.bets - 1))) ** 12)
        # Without a blind to defend, those who are yet to act make a thin call a bad one.
        playable = bool(spot.state.actor.bet) or top < opening or is_last_bet
        stays = _beyond(evaluation.equity, price) if playable else 0
    if not at.may_raise:
        raises, stays = 0, max(raises, stays)
    folds = (1 - raises) * (1 - stays) if at.price else 0
    return Triple(folds, (1 - raises) * (stays if at.price else 1), raises)


def juari_by_rules(evaluation: Evaluation) -> Triple:
    """Three rules on the odds of winning, and the softmax for what they leave open."""
    at, odds = evaluation.spot.situation, evaluation.odds
    is_raised = at.bets > (at.street == 0)
    if odds > _ALWAYS_RAISE and not is_raised and at.may_raise:
        return Triple(0, 0, 1)
    if odds < _NEVER_CALL and is_raised and at.price:
        return juari_by_softmax(evaluation, barred=CALL)
    return juari_by_softmax(evaluation, barred=FOLD if odds > _NEVER_FOLD else None)


def juari_by_softmax(evaluation: Evaluation, barred: int | None = None) -> Triple:
    """The chance of each move grows as e to the power of its expected payoff."""
    spot = evaluation.spot
    payoffs = [0 if spot.situation.price else None, *evaluation.payoffs]
    if barred is not None:
        payoffs[barred] = None
    best = max(payoff for payoff in payoffs if payoff is not None)
    temperature = _TEMPERATURE * max(spot.state.pot, 1)
    weights = [0 if payoff is None else exp((payoff - best) / temperature) for payoff in payoffs]
    return Triple(*[weight / sum(weights) for weight in weights])


def _beyond(value: float, threshold: float) -> float:
    """A soft step, so that play near a threshold is mixed."""
    return 1 / (1 + exp((threshold - value) / _STEP_WIDTH))
