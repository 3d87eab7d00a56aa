"""How an unknown player is taken to act before any hand has been seen: round figures, not a fit."""

from functools import cache

from pipeline.models.spots import Lead, Place, Situation

_OPENS = {
    Place.EARLY: (0.06, 0.12),
    Place.LOJACK: (0.05, 0.16),
    Place.HIJACK: (0.05, 0.20),
    Place.CUTOFF: (0.05, 0.25),
    Place.BUTTON: (0.05, 0.35),
    Place.SMALL_BLIND: (0.20, 0.30),
    Place.BIG_BLIND: (0.70, 0.20),
    Place.HEADS_UP_BUTTON: (0.20, 0.60),
    Place.HEADS_UP_BLIND: (0.60, 0.30),
}
"""Calls and raises in a pot that nobody has raised."""
_DEFENCES = {Place.BIG_BLIND: (0.35, 0.10), Place.HEADS_UP_BLIND: (0.50, 0.20)}
_BETS = {Lead.NOBODY: 0.35, Lead.OWN: 0.55, Lead.OTHER: 0.20}
_FOLDS_BY_SIZE = (0.35, 0.45, 0.55, 0.65)
_FREE_FOLDS = 0.002
_FIXED_LIMIT_FOLDS = 0.3
_BIG_BET_SIZES = (0.25, 0.40, 0.25, 0.10)


@cache
def prior(situation: Situation) -> tuple[float, ...]:
    """The chance of each outcome."""
    call, raise_ = _after_the_flop(situation) if situation.street else _before_the_flop(situation)
    fold = 1 - call - raise_ if situation.price else _FREE_FOLDS
    raise_ *= situation.may_raise
    sizes = (1, 0, 0, 0) if situation.fixed_limit else _BIG_BET_SIZES
    return (fold, 1 - fold - raise_, *[raise_ * share for share in sizes])


def _before_the_flop(situation: Situation) -> tuple[float, float]:
    place = Place(situation.place)
    if situation.bets < 2:
        return _OPENS[place]
    if situation.earlier:
        return (0.80, 0.15) if situation.fixed_limit else (0.45, 0.10)
    return _DEFENCES.get(place, (0.10, 0.06)) if situation.bets == 2 else (0.04, 0.03)


def _after_the_flop(situation: Situation) -> tuple[float, float]:
    if not situation.price:
        bet = _BETS[Lead(situation.lead)]
        return 1 - bet, bet
    fold = _FIXED_LIMIT_FOLDS if situation.fixed_limit else _FOLDS_BY_SIZE[situation.price - 1]
    raise_ = (1 - fold) / 5
    return 1 - fold - raise_, raise_
