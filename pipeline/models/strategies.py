"""How Poki and JuariBot choose. Each gives the chances of folding, calling and raising."""

from collections.abc import Iterator
from math import exp

from msgspec import Struct, field

from pipeline.models.outlook import Outlook
from pipeline.models.spots import CALL, FOLD, RIVER, Situation
from pipeline.models.worth import income_order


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
_CAUTION = 0.05  # of equity, for the bets that are still to come
_BLUR = 0.015

_NEVER_FOLD, _NEVER_CALL, _ALWAYS_RAISE = 0.5, 0.1, 0.7
_TEMPERATURE = 0.03  # of the pot, so that the size of a chip does not matter


def poki(outlook: Outlook) -> Triple:
    """Income rates before the flop; then effective strength, potential and the pot odds."""
    spot, at = outlook.spot, outlook.spot.situation
    is_last_bet = at.street == RIVER or spot.state.to_call == spot.state.actor.stack
    price = outlook.pot_odds + (0 if is_last_bet else _CAUTION)
    if now := outlook.strength:
        raises = _beyond(now.ehs_optimistic, _BETTING_STRENGTH[min(at.bets, 2)])
        if not at.price:
            raises = max(raises, _SEMI_BLUFFS * _beyond(now.ppot, _SEMI_BLUFF_POTENTIAL))
        stays = max(_beyond(now.ehs, price), _beyond(now.ppot, outlook.pot_odds))
    else:
        top = 1 - income_order(len(spot.state.players)).place_of(outlook.hole)
        opening = _OPENING / (1 + len(outlook.opponents))
        raises = 1 / (1 + (top / (opening * _RERAISING ** (at.bets - 1))) ** 12)
        # Without a blind to defend, those who are yet to act make a thin call a bad one.
        playable = bool(spot.state.actor.bet) or top < opening or is_last_bet
        stays = _beyond(outlook.equity, price) if playable else 0
    if not at.may_raise:
        raises, stays = 0, max(raises, stays)
    return _legal(at, (1 - raises) * (1 - stays), (1 - raises) * stays, raises)


def juari_by_softmax(outlook: Outlook) -> Triple:
    """The chance of each move grows as e to the power of its expected payoff."""
    return _softmax(outlook, barred=None)


def juari_by_rules(outlook: Outlook) -> Triple:
    """Three rules on the odds of winning, and the softmax for what they leave open."""
    at, odds = outlook.spot.situation, outlook.odds
    is_raised = at.bets > (at.street == 0)
    if odds > _ALWAYS_RAISE and not is_raised and at.may_raise:
        return Triple(0, 0, 1)
    if odds < _NEVER_CALL and is_raised and at.price:
        return _softmax(outlook, barred=CALL)
    return _softmax(outlook, barred=FOLD if odds > _NEVER_FOLD else None)


def _softmax(outlook: Outlook, barred: int | None) -> Triple:
    spot = outlook.spot
    payoffs = [0 if spot.situation.price else None, *outlook.payoffs]
    if barred is not None:
        payoffs[barred] = None
    best = max(payoff for payoff in payoffs if payoff is not None)
    temperature = _TEMPERATURE * max(spot.state.pot, 1)
    weights = [0 if payoff is None else exp((payoff - best) / temperature) for payoff in payoffs]
    return Triple(*[weight / sum(weights) for weight in weights])


def _beyond(value: float, threshold: float) -> float:
    """A soft step, so that play near a threshold is mixed."""
    return 1 / (1 + exp((threshold - value) / _BLUR))


def _legal(situation: Situation, fold: float, call: float, raise_: float) -> Triple:
    return Triple(fold, call, raise_) if situation.price else Triple(0, fold + call, raise_)
