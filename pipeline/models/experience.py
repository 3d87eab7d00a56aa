"""Counts, added up in the ways that the models ask about them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from operator import attrgetter, mul

import numpy as np

from pipeline.models.groups import GROUPS
from pipeline.models.keys import Acted, Fact, Held, RoundPlayed, Showed, fact_of
from pipeline.models.observations import Counts
from pipeline.models.prior import prior
from pipeline.models.spots import FOLD, OUTCOMES, RAISE, Situation
from pipeline.odds.evaluator import Floats

_Grouping = Callable[[Situation | Held], Hashable]
"""What situations have in common when they are counted together."""

_POPULATION_PRIOR, _PLAYER_PRIOR = 60, 50
"""So many decisions weigh as much as what was expected without them."""
_PRIOR_SHARE = 0.01  # the prior keeps this share, since no habit is certain


def _groupings(*details: str) -> tuple[_Grouping, ...]:
    """Each adds some details to the one before."""
    return tuple(attrgetter(*" ".join(details[: end + 1]).split()) for end in range(len(details)))


_ACTED_GROUPINGS = _groupings(
    "fixed_limit street bets is_free may_raise", "earlier place lead", "price crowded short"
)
_ROUND_GROUPINGS = _groupings("fixed_limit street bets is_free", "earlier place", "price")
_HELD_GROUPINGS = _groupings("fixed_limit street bets", "earlier place")


class _Outcomes:
    """Decisions that one grouping counts together."""

    __slots__ = ("expected", "seen")

    def __init__(self, outcomes: int) -> None:
        self.seen = [0] * outcomes
        self.expected = [0.0] * outcomes
        """By the prior, in the same situations."""

    def add(self, outcome: int, count: int, chances: Sequence[float]) -> None:
        self.seen[outcome] += count
        self.expected = [e + count * c for e, c in zip(self.expected, chances, strict=True)]

    def factors(self, known: list[float], guess: list[float], prior_weight: float) -> list[float]:
        """By what factors the outcomes differ from those expected, beyond the `known` factors.

        The answer moves from `guess` towards what was seen, as far as the counts allow.
        """
        base = _reweighted(self.expected, known)
        start, total = _reweighted(base, guess), sum(self.seen) + prior_weight
        return [
            (seen + prior_weight * share) / total / usual if usual else 1
            for seen, share, usual in zip(self.seen, start, base, strict=True)
        ]


class Experience:
    """Of one player, or of the population."""

    def __init__(self, counts: Counts | None = None) -> None:
        self.acted: dict[Hashable, _Outcomes] = defaultdict(lambda: _Outcomes(OUTCOMES))
        self.turns: dict[Hashable, _Outcomes] = defaultdict(lambda: _Outcomes(RAISE + 1))
        self.held: dict[Hashable, Floats] = defaultdict(lambda: np.zeros((OUTCOMES, GROUPS)))
        self.situations: Counter[Situation] = Counter()
        self.taken: Counter[tuple[Situation, int]] = Counter()
        """Folds, calls, and raises of any size."""
        self.rounds: Counter[RoundPlayed] = Counter()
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
        """Outcomes by group of holdings, from the widest grouping with any to the narrowest."""
        return [
            self.held[key]
            for grouping in _HELD_GROUPINGS
            if (key := grouping(situation)) in self.held
        ]

    def _add(self, fact: Fact, count: int) -> None:
        match fact:
            case Acted(situation, outcome):
                self.situations[situation] += count
                self.taken[situation, min(outcome, RAISE)] += count
                for grouping in _ACTED_GROUPINGS:
                    self.acted[grouping(situation)].add(outcome, count, prior(situation))
            case Held():
                for grouping in _HELD_GROUPINGS:
                    self.held[grouping(fact)][fact.outcome, fact.group] += count
            case Showed():
                self.showed[fact] += count
            case RoundPlayed():
                self.rounds[fact] += count
                for situation, response in fact.decisions():
                    for grouping in _ROUND_GROUPINGS:
                        self.turns[grouping(situation)].add(
                            response, count, _round_prior(situation)
                        )


_fact_of = lru_cache(2**14)(fact_of)


def outcome_rates(situation: Situation, own: Experience, everyone: Experience) -> Floats:
    """Poki's estimate of how often a player folds, calls and raises by each size."""
    keys = [grouping(situation) for grouping in _ACTED_GROUPINGS]
    return _estimate(prior(situation), keys, own.acted, everyone.acted)


def response_rates(situation: Situation, own: Experience, everyone: Experience) -> Floats:
    """How often a player folds, calls and raises, by JuariBot's histograms of whole rounds."""
    keys = [grouping(situation) for grouping in _ROUND_GROUPINGS]
    rates = _estimate(_round_prior(situation), keys, own.turns, everyone.turns)
    return rates if situation.may_raise else np.array([rates[FOLD], 1 - rates[FOLD], 0])


@cache
def _round_prior(situation: Situation) -> tuple[float, float, float]:
    """Without the details that a `RoundPlayed` leaves out."""
    fold, call, *raises = prior(Situation(*situation[: Situation._fields.index("may_raise")]))
    return fold, call, sum(raises)


def _estimate(
    expected: Sequence[float],
    keys: Sequence[Hashable],
    own: Mapping[Hashable, _Outcomes],
    everyone: Mapping[Hashable, _Outcomes],
) -> Floats:
    """The prior, weighted by how the population differs from it, and the player from that.

    Both are refined from the widest grouping to the narrowest. So one who is loose overall is
    expected to be loose in a situation that has not come up yet.
    """
    usual = personal = neutral = [1.0] * len(expected)
    for key in keys:
        if outcomes := everyone.get(key):
            usual = outcomes.factors(neutral, usual, _POPULATION_PRIOR)
        if outcomes := own.get(key):
            personal = outcomes.factors(usual, personal, _PLAYER_PRIOR)
    learned = _reweighted(_reweighted(expected, usual), personal)
    return np.array([p + _PRIOR_SHARE * (e - p) for p, e in zip(learned, expected, strict=True)])


def _reweighted(weights: Sequence[float], factors: Sequence[float]) -> list[float]:
    products = list(map(mul, weights, factors))
    total = sum(products)
    return [product / total for product in products]
