"""Duplicate matches: every player gets each place's cards in turn, so much of the luck cancels."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, count

from msgspec import Struct

from glyphs.errors import RailbirdError
from pipeline.analytics.results import margin
from pipeline.arena.entrants import Entrant, entrants
from pipeline.arena.table import BIG_BLIND, ArenaTable, DuplicateDeal
from pipeline.models.experience import Experience
from pipeline.models.observations import observed
from pipeline.poker.money import units
from pipeline.poker.records import Hand


class Result(Struct, frozen=True):
    strategy: str
    opponents: tuple[str, ...]
    deals: int
    hands: int
    bb_per_100: float
    margin: float | None
    """Half the 95% interval, with each deal as one observation; None after a single deal."""


class DuplicateMatch:
    """The players know nothing at first, and learn what anyone watching their table could."""

    def __init__(self, players: Sequence[Entrant]) -> None:
        self._players, self._deals = players, 0
        self._name = " v ".join(p.name for p in players) if len(players) == 2 else "ring"
        self._experience = {player.name: Experience() for player in players}
        self._population = Experience()
        self._sums = {player.name: (0.0, 0.0) for player in players}

    def play(self, deal: DuplicateDeal, numbers: Iterator[str]) -> list[Hand]:
        """One orbit of the button, with the same cards for each place."""
        seated = list(self._players)
        if len(seated) > 2:  # or else one player would always sit behind the wildest
            random.Random(deal.seed).shuffle(seated)
        seats = list(enumerate(seated, start=1))
        experience = {seat: self._experience[player.name] for seat, player in seats}
        orders = [dict(seats[first:] + seats[:first]) for first in range(len(seats))]
        played = [
            ArenaTable(self._name, order, experience, self._population).play(deal, next(numbers))
            for order in orders
        ]
        # Nobody learns until the orbit is over, or its first hand would give away the others.
        for hand, decisions in played:
            for seat, counts in observed(hand, decisions).items():
                experience[seat].add(counts)
                self._population.add(counts)
        hands = [hand for hand, _ in played]
        self._score(hands)
        return hands

    def results(self) -> Iterator[Result]:
        for name, (total, squares) in self._sums.items() if self._deals else ():
            yield Result(
                name,
                tuple(other for other in self._sums if other != name),
                self._deals,
                self._deals * len(self._players),
                total / self._deals,
                margin(self._deals, total, squares),
            )

    def _score(self, hands: Sequence[Hand]) -> None:
        self._deals += 1
        for name, (total, squares) in self._sums.items():
            nets = [seat.net for hand in hands for seat in hand.seats if seat.name == name]
            rate = 100 * sum([units(net) for net in nets if net]) / BIG_BLIND / len(hands)
            self._sums[name] = (total + rate, squares + rate**2)


class Arena:
    """Every pair of strategies heads-up, and all of them in a ring, on the same deals."""

    def __init__(
        self, strategies: Sequence[str], seed: int = 0, heads_up: bool = True, ring: bool = True
    ) -> None:
        players = entrants(strategies)
        lineups: list[Sequence[Entrant]] = [*combinations(players, 2)] if heads_up else []
        if ring and len(players) > 2:
            lineups.append(players)
        if not lineups:
            raise RailbirdError(
                "a ring needs at least three strategies"
                if ring
                else "there is nothing to play without either heads-up matches or the ring"
            )
        self._matches = [DuplicateMatch(lineup) for lineup in lineups]
        self._rng = random.Random(seed)
        self._numbers = (f"{seed}-{number}" for number in count(1))

    def deal(self) -> list[Hand]:
        """Play the next deal at every table."""
        deal = DuplicateDeal.shuffled(self._rng)
        return [hand for match in self._matches for hand in match.play(deal, self._numbers)]

    def results(self) -> list[Result]:
        return [result for match in self._matches for result in match.results()]
