"""Counts, added up in the ways that the models ask about them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from operator import attrgetter, mul

import numpy as np

from pipeline.models.groups import GROUPS
from pipeline.models.keys import Acted, Fact, Held, Round, Showed, fact_of
from pipeline.models.observations import Counts
from pipeline.models.prior import prior
from pipeline.models.spots import FOLD, OUTCOMES, RAISE, Situation
from pipeline.odds.evaluator import Floats

View = Callable[[Situation | Held], Hashable]
"""What situations have in common when they are counted together."""

_POPULATION_PATIENCE, _PLAYER_PATIENCE = 60, 50
"""So many decisions weigh as much as what was expected without them."""
_SURPRISES = 0.01  # the prior keeps this share, since no habit is certain


def _views(*details: str) -> tuple[View, ...]:
    """Each adds some details to the one before."""
    return tuple(attrgetter(*" ".join(details[: end + 1]).split()) for end in range(len(details)))


_ACTED_VIEWS = _views(
    "fixed_limit street bets is_free may_raise", "earlier place lead", "price crowded short"
)
_ROUND_VIEWS = _views("fixed_limit street bets is_free", "earlier place", "price")
_HELD_VIEWS = _views("fixed_limit street bets", "earlier place")


class _Tally:
    """Decisions that one view counts together."""

    __slots__ = ("expected", "seen")

    def __init__(self, outcomes: int) -> None:
        self.seen = [0] * outcomes
        self.expected = [0.0] * outcomes
        """By the prior, in the same situations."""

    def add(self, outcome: int, count: int, chances: Sequence[float]) -> None:
        self.seen[outcome] += count
        self.expected = [e + count * c for e, c in zip(self.expected, chances, strict=True)]

    def leaning(self, known: list[float], guess: list[float], patience: float) -> list[float]:
        """By what factors the outcomes differ from those expected, beyond the `known` factors.

        The answer moves from `guess` towards what was seen, as far as the counts allow.
        """
        base = _bent(self.expected, known)
        start, total = _bent(base, guess), sum(self.seen) + patience
        return [
            (seen + patience * share) / total / usual if usual else 1
            for seen, share, usual in zip(self.seen, start, base, strict=True)
        ]


class Experience:
    """Of one player, or of the population."""

    def __init__(self, counts: Counts | None = None) -> None:
        self.acted: dict[Hashable, _Tally] = defaultdict(lambda: _Tally(OUTCOMES))
        self.turns: dict[Hashable, _Tally] = defaultdict(lambda: _Tally(RAISE + 1))
        self.held: dict[Hashable, Floats] = defaultdict(lambda: np.zeros((OUTCOMES, GROUPS)))
        self.situations: Counter[Situation] = Counter()
        self.taken: Counter[tuple[Situation, int]] = Counter()
        """Folds, calls, and raises of any size."""
        self.rounds: Counter[Round] = Counter()
        self.showed: Counter[Showed] = Counter()
        self.add(counts or {})

    @property
    def hands(self) -> int:
        """In which a decision was taken."""
        return sum(count for played, count in self.rounds.items() if not played.street)

    def add(self, counts: Counts) -> None:
        for key, count in sorted(counts.items()):  # the order would show in the last digits
            if count > 0:
                self._add(_fact_of(key), count)

    def held_in(self, situation: Situation) -> list[Floats]:
        """Outcomes by group of holdings, from the widest view that has any to the narrowest."""
        return [self.held[key] for view in _HELD_VIEWS if (key := view(situation)) in self.held]

    def _add(self, fact: Fact, count: int) -> None:
        match fact:
            case Acted(situation, outcome):
                self.situations[situation] += count
                self.taken[situation, min(outcome, RAISE)] += count
                for view in _ACTED_VIEWS:
                    self.acted[view(situation)].add(outcome, count, prior(situation))
            case Held():
                for view in _HELD_VIEWS:
                    self.held[view(fact)][fact.outcome, fact.group] += count
            case Showed():
                self.showed[fact] += count
            case Round():
                self.rounds[fact] += count
                for situation, response in fact.decisions():
                    for view in _ROUND_VIEWS:
                        self.turns[view(situation)].add(response, count, _round_prior(situation))


_fact_of = lru_cache(2**14)(fact_of)


def outcome_rates(situation: Situation, own: Experience, everyone: Experience) -> Floats:
    """Poki's estimate of how often a player folds, calls and raises by each size."""
    keys = [view(situation) for view in _ACTED_VIEWS]
    return _estimate(prior(situation), keys, own.acted, everyone.acted)


def response_rates(situation: Situation, own: Experience, everyone: Experience) -> Floats:
    """How often a player folds, calls and raises, by JuariBot's histograms of whole rounds."""
    keys = [view(situation) for view in _ROUND_VIEWS]
    rates = _estimate(_round_prior(situation), keys, own.turns, everyone.turns)
    return rates if situation.may_raise else np.array([rates[FOLD], 1 - rates[FOLD], 0])


@cache
def _round_prior(situation: Situation) -> tuple[float, float, float]:
    """Without the details that a `Round` leaves out."""
    fold, call, *raises = prior(Situation(*situation[: Situation._fields.index("may_raise")]))
    return fold, call, sum(raises)


def _estimate(
    expected: Sequence[float],
    keys: Sequence[Hashable],
    own: Mapping[Hashable, _Tally],
    everyone: Mapping[Hashable, _Tally],
) -> Floats:
    """The prior, bent by how the population differs from it, and the player from the population.

    Both are refined from the widest view to the narrowest. So one who is loose overall is
    expected to be loose in a situation that has not come up yet.
    """
    usual = personal = neutral = [1.0] * len(expected)
    for key in keys:
        if tally := everyone.get(key):
            usual = tally.leaning(neutral, usual, _POPULATION_PATIENCE)
        if tally := own.get(key):
            personal = tally.leaning(usual, personal, _PLAYER_PATIENCE)
    learned = _bent(_bent(expected, usual), personal)
    return np.array([p + _SURPRISES * (e - p) for p, e in zip(learned, expected, strict=True)])


def _bent(weights: Sequence[float], factors: Sequence[float]) -> list[float]:
    products = list(map(mul, weights, factors))
    total = sum(products)
    return [product / total for product in products]
