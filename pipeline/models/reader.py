"""What the two models have in common: a weight table for each player, through one hand."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from pipeline.models.experience import Experience
from pipeline.models.orders import any_holding
from pipeline.models.spots import Spot
from pipeline.odds.evaluator import Floats

_UNKNOWN_PLAYER = Experience()
_LEAST_WEIGHT = 1e-9  # nothing is ever ruled out, however long the hand


class Reader(ABC):
    """It is told only what is public, so one reader serves everyone at a table."""

    def __init__(self, players: Mapping[int, Experience], population: Experience) -> None:
        self._players, self._population = players, population
        self._tables: dict[int, Floats] = {}
        self._unread: dict[int, list[tuple[Spot, int]]] = defaultdict(list)

    def see(self, spot: Spot, outcome: int) -> None:
        """The work waits until the table is asked for, since most players soon fold."""
        self._unread[spot.seat].append((spot, outcome))

    def weights(self, seat: int, board: tuple[int, ...]) -> Floats:
        """Relative, over the 1,326 holdings; 0 for those that the board rules out."""
        for spot, outcome in self._unread.pop(seat, ()):
            weights = self.weights(seat, spot.board) * self.likelihood(spot, outcome)
            self._tables[seat] = np.maximum(weights / (weights.max() or 1), _LEAST_WEIGHT)
        return any_holding(board) * self._tables.get(seat, 1)

    @abstractmethod
    def expect(self, spot: Spot) -> Floats:
        """The chances that the player to act folds, calls and raises."""

    @abstractmethod
    def staying(self, spot: Spot) -> Floats:
        """For each holding, the chance that the player to act does not fold it."""

    @abstractmethod
    def likelihood(self, spot: Spot, outcome: int) -> Floats:
        """What this outcome multiplies the weight of each holding by."""

    def _experience(self, spot: Spot) -> tuple[Experience, Experience]:
        return self._players.get(spot.seat, _UNKNOWN_PLAYER), self._population
