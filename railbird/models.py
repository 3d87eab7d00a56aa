"""Opponent models after Poki and JuariBot, and the review of a finished hand.

from railbird import models

learned = models.learn(hands)
review = learned.review(hands[-1])
summary = learned.model("Alice")
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from glyphs.errors import RailbirdError
from pipeline.analytics.choices import is_fixed_limit
from pipeline.models.observations import observations
from pipeline.models.review import (
    Advice,
    Participant,
    Potential,
    RangeEstimate,
    Review,
    ReviewStep,
    review,
)
from pipeline.models.strategies import Triple
from pipeline.models.summary import Histogram, ModelSummary, Tendency, summarise
from pipeline.odds.cards import quoted
from pipeline.odds.ranges import CLASSES
from pipeline.poker.records import Hand

__all__ = [
    "CLASSES",
    "Advice",
    "Histogram",
    "LearnedModels",
    "ModelSummary",
    "Participant",
    "Potential",
    "RangeEstimate",
    "Review",
    "ReviewStep",
    "Tendency",
    "Triple",
    "learn",
]


class LearnedModels:
    """Counts kept in memory, for hands that are in no store. Players are known by name alone."""

    def __init__(self) -> None:
        self._players: dict[str, Counter[int]] = defaultdict(Counter)
        self._population: Counter[int] = Counter()

    def add(self, hand: Hand) -> None:
        """Learn from one more hand. A partial one is ignored."""
        names = {seat.seat: seat.name for seat in hand.seats}
        for seat, counts in observations(hand).items():
            self._population.update(counts)
            if name := names[seat]:
                self._players[name].update(counts)

    def review(self, hand: Hand, *, seat: int | None = None) -> Review:
        """Review a verified hand from a seat whose cards are known; by default the hero's."""
        counts = {s.seat: self._players[s.name] for s in hand.seats if s.name in self._players}
        return review(hand, counts, self._population, seat)

    def model(self, name: str, *, betting: str | None = None) -> ModelSummary:
        """One player's triples, histograms and starting hands."""
        if name not in self._players:
            raise RailbirdError(f"nothing has been learned of {quoted(name)}")
        return summarise(self._players[name], self._population, is_fixed_limit(betting))


def learn(hands: Iterable[Hand]) -> LearnedModels:
    """Both models of every player in these hands."""
    learned = LearnedModels()
    for hand in hands:
        learned.add(hand)
    return learned
