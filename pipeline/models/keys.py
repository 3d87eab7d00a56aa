"""What is counted, and how each thing is packed into a whole number below 2**31."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pipeline.models.groups import GROUPS
from pipeline.models.spots import FOLD, OUTCOMES, RAISE, SIZES, Lead, Place, Situation
from pipeline.poker.betting import LIMIT_BETS, STREETS

_RESPONSES = RAISE + 1


class Acted(NamedTuple):
    """Poki: what a player did in a situation."""

    situation: Situation
    outcome: int


class Held(NamedTuple):
    """Poki: what a player did with cards that would have been known whatever happened."""

    fixed_limit: int
    street: int
    bets: int
    earlier: int
    place: int
    group: int
    outcome: int


class Showed(NamedTuple):
    """Poki: the last bet on the river was called, so its cards had to be shown."""

    fixed_limit: int
    bluff: int


class RoundPlayed(NamedTuple):
    """JuariBot: how a player bet through one round."""

    fixed_limit: int
    street: int
    place: int
    turns: tuple[tuple[int, int, int], ...]
    """The bets faced, the price and the response, at each turn."""

    @property
    def bets(self) -> int:
        """How far the player went. One who had the last raise might have gone to the cap."""
        if self.turns[-1][2] == RAISE:
            return LIMIT_BETS
        paid = [bets + (response == RAISE) for bets, _, response in self.turns if response != FOLD]
        return min(max(paid, default=0), LIMIT_BETS)

    def decisions(self) -> Iterator[tuple[Situation, int]]:
        earlier = 0
        for bets, price, response in self.turns:
            situation = Situation(self.fixed_limit, self.street, bets, price, earlier, self.place)
            yield situation, response
            earlier = response


Fact = Acted | Held | Showed | RoundPlayed

_KINDS = (Acted, Held, Showed, RoundPlayed)
_BETS, _PRICES = LIMIT_BETS + 1, SIZES + 1
_ACTED = (2, len(STREETS), _BETS, _PRICES, _RESPONSES, len(Place), 2, 2, len(Lead), 2, OUTCOMES)
_HELD = (2, len(STREETS), _BETS, _RESPONSES, len(Place), GROUPS, OUTCOMES)
_SHOWED = (2, 2)
_ROUND = (2, len(STREETS), len(Place), *[1 + _PRICES * _RESPONSES] * _BETS)


def key_of(fact: Fact) -> int:
    match fact:
        case Acted(situation, outcome):
            packed = _pack((*situation, outcome), _ACTED)
        case Held():
            packed = _pack(fact, _HELD)
        case Showed():
            packed = _pack(fact, _SHOWED)
        case RoundPlayed():
            by_bets = [0] * _BETS
            for bets, price, response in fact.turns:
                by_bets[bets] = 1 + price * _RESPONSES + response
            packed = _pack((*fact[:3], *by_bets), _ROUND)
    return packed * len(_KINDS) + _KINDS.index(type(fact))


def fact_of(key: int) -> Fact:
    packed, kind = divmod(key, len(_KINDS))
    if _KINDS[kind] is Acted:
        *situation, outcome = _unpack(packed, _ACTED)
        return Acted(Situation(*situation), outcome)
    if _KINDS[kind] is Held:
        return Held(*_unpack(packed, _HELD))
    if _KINDS[kind] is Showed:
        return Showed(*_unpack(packed, _SHOWED))
    fixed_limit, street, place, *by_bets = _unpack(packed, _ROUND)
    turns = [(bets, *divmod(turn - 1, _RESPONSES)) for bets, turn in enumerate(by_bets) if turn]
    return RoundPlayed(fixed_limit, street, place, tuple(turns))


def _pack(digits: Iterable[int], bases: Sequence[int]) -> int:
    packed = 0
    for digit, base in zip(digits, bases, strict=True):
        packed = packed * base + digit
    return packed


def _unpack(packed: int, bases: Sequence[int]) -> list[int]:
    digits = []
    for base in reversed(bases):
        packed, digit = divmod(packed, base)
        digits.append(digit)
    return digits[::-1]
