"""A point in one possible course of a hand, and the steps that lead on from it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

from pipeline.poker.betting import Betting, Game, Move
from pipeline.poker.pots import settle
from pipeline.reducer.config import TableConfig
from pipeline.reducer.deal.first_bets import Deal, Opening
from pipeline.reducer.search.expected_screen import Expectation, Phase


class Position(Expectation):
    """Each step is made once, so courses that meet share one position."""

    @cached_property
    def _next(self) -> dict[object, "Position | None"]:
        return {}

    @classmethod
    def start(cls, deal: Deal, opening: Opening, scribe: TableConfig) -> Self:
        game = Game(scribe.rules, opening.big_blind, opening.last, scribe.rules.limit)
        posted = Betting.posted(game, deal.stacks, opening.posts)
        return cls(opening, scribe.display.labels == "brief", *posted)

    def folded(self) -> "Position":
        return self._next.get("fold") or self._after("fold", *self.betting.fold())

    def called(self) -> "Position":
        return self._next.get("call") or self._after("call", *self.betting.check_or_call())

    def raised_to(self, total: int) -> "Position":
        return self._next.get(total) or self._after(total, *self.betting.raise_to(total))

    def played(self, move: Move) -> "Position":
        return self._after(move, self.betting.play(move), move)

    def swept(self, ranks: Mapping[int, int]) -> "Position | None":
        """What the dealer does when it is nobody's turn: collect the bets, or pay the pots."""
        if "sweep" not in self._next:
            self._next["sweep"] = self._sweep(ranks)
        return self._next["sweep"]

    def _after(self, key: object, betting: Betting, move: Move) -> "Position":
        moves = (*self.moves, move)
        self._next[key] = position = Position(self.opening, self.brief_labels, betting, moves)
        return position

    def _sweep(self, ranks: Mapping[int, int]) -> "Position | None":
        betting, same = self.betting, (self.opening, self.brief_labels)
        if self.phase is Phase.PLAY:
            phase = Phase.OVER if betting.is_over else Phase.PLAY
            return Position(*same, betting.collect(), self.moves, phase)
        if self.phase is Phase.OVER and (settlement := settle(betting, ranks)):
            return Position(*same, betting, self.moves, Phase.PAID, settlement)
        return None
