"""What the two models make of one player."""

from collections import Counter, defaultdict

import numpy as np
from msgspec import Struct

from pipeline.models import shapes
from pipeline.models.experience import Experience, outcome_rates
from pipeline.models.keys import RoundPlayed, Showed
from pipeline.models.observations import Counts
from pipeline.models.orders import any_holding
from pipeline.models.poki import bluff_rate, triples
from pipeline.models.spots import FOLD, RAISE, Place, Situation
from pipeline.models.strategies import Triple
from pipeline.odds.evaluator import Floats
from pipeline.odds.ranges import CLASS_OF, CLASSES
from pipeline.poker.betting import LIMIT_BETS, STREETS, Street

_FACING = ("no bet", "a bet", "a raise")
_FACING_BEFORE_THE_FLOP = ("no raise", "a raise", "a re-raise")
_COMMONEST = 40  # situations, which make up nearly all of a player's first turns
_SIX_HANDED = (*map(Place, range(Place.EARLY)), Place.SMALL_BLIND)


class Tendency(Struct, frozen=True):
    street: Street
    facing: str
    decisions: int
    taken: tuple[int, ...]
    """How many of them were folds, checks or calls, and bets or raises."""
    player: Triple
    """What is expected: the population's rates, moved towards the player's as decisions add up."""
    population: Triple
    """What the population does in the very situations that the player has met."""


class Histogram(Struct, frozen=True):
    street: Street
    rounds: tuple[int, ...]
    """In how many rounds the player went to 0, 1, 2, 3 and 4 bets. A last raise counts as 4."""


class ModelSummary(Struct, frozen=True):
    fixed_limit: bool
    """Fixed-limit and the other games are learned apart."""
    hands: int
    tendencies: tuple[Tendency, ...]
    histograms: tuple[Histogram, ...]
    plays: dict[str, float]
    raises: dict[str, float]
    """For each of the 169 classes, the chance of playing it, and of raising it, at a first turn."""
    core: str
    """The classes that are played at least half as often as the likeliest."""
    called_river_bets: int
    bluff_rate: float
    """The modelled share of those that are made with a hand that loses to most."""
    unstudied: int = 0
    """Stored hands that the models have yet to learn from. Until it is 0, figures may change."""


def summarise(counts: Counts, population: Counts, fixed_limit: bool | None = None) -> ModelSummary:
    """By default, of whichever kind of game the player has taken more decisions in."""
    own, everyone = Experience(counts), Experience(population)
    if fixed_limit is None:
        in_fixed = sum(count for at, count in own.situations.items() if at.fixed_limit)
        fixed_limit = 2 * in_fixed > own.situations.total()
    met = Counter({at: n for at, n in own.situations.items() if at.fixed_limit == fixed_limit})
    rounds = {played: n for played, n in own.rounds.items() if played.fixed_limit == fixed_limit}
    plays, raises = _starting_hands(met, fixed_limit, own, everyone)
    return ModelSummary(
        fixed_limit,
        sum(count for played, count in rounds.items() if not played.street),
        tuple(_tendencies(met, own, everyone)),
        tuple(_histogram(street, rounds) for street in STREETS),
        dict(zip(CLASSES, plays.tolist(), strict=True)),
        dict(zip(CLASSES, raises.tolist(), strict=True)),
        shapes.core(plays),
        sum(own.showed[Showed(fixed_limit, bluff)] for bluff in (0, 1)),
        bluff_rate(fixed_limit, own, everyone),
    )


def _tendencies(met: Counter[Situation], own: Experience, everyone: Experience) -> list[Tendency]:
    cases: dict[tuple[int, int], Counter[Situation]] = defaultdict(Counter)
    for at, count in met.items():
        cases[at.street, min(at.bets - (not at.street), len(_FACING) - 1)][at] = count

    def mean(situations: Counter[Situation], player: Experience) -> Triple:
        rates = [outcome_rates(at, player, everyone) for at in situations]
        fold, call, *raises = np.average(rates, 0, list(situations.values())).tolist()
        return Triple(fold, call, sum(raises))

    return [
        Tendency(
            STREETS[street],
            (_FACING if street else _FACING_BEFORE_THE_FLOP)[faced],
            situations.total(),
            tuple(sum(own.taken[at, move] for at in situations) for move in range(RAISE + 1)),
            mean(situations, own),
            mean(situations, Experience()),
        )
        for (street, faced), situations in sorted(cases.items())
    ]


def _histogram(street: Street, rounds: dict[RoundPlayed, int]) -> Histogram:
    counts = [0] * (LIMIT_BETS + 1)
    for played, count in rounds.items():
        if STREETS[played.street] is street:
            counts[played.bets] += count
    return Histogram(street, tuple(counts))


def _starting_hands(
    met: Counter[Situation], fixed_limit: bool, own: Experience, everyone: Experience
) -> Floats:
    """Over the player's first turns at which playing had a price; else over six-handed openings."""
    firsts = Counter({at: n for at, n in met.items() if at.price and not at.street + at.earlier})
    firsts = firsts or Counter(Situation(fixed_limit, 0, 1, 1, 0, place) for place in _SIX_HANDED)
    situations, counts = zip(*firsts.most_common(_COMMONEST), strict=True)
    each = [triples(at, (), any_holding(()), own, everyone) for at in situations]
    mean = np.average(each, 0, counts)
    rows = [np.bincount(CLASS_OF, row) for row in (1 - mean[FOLD], mean[RAISE])]
    classes: Floats = np.array(rows) / np.bincount(CLASS_OF)
    return classes
