"""A point in one possible course of a hand, and what the screen would show there."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Self

from pipeline.poker.betting import BOARD_SIZE, POSTS, Betting, Move
from pipeline.poker.pots import Settlement, settle
from pipeline.poker.rules import HouseRules
from pipeline.reducer.deal import Deal
from pipeline.reducer.view import ALL_IN, BOARD, WINNER, View

Mismatch = tuple[str, object, object]
"""A field, what it shows, and what it should."""


class Phase(Enum):
    PLAY = auto()
    OVER = auto()
    """The last bets are in the pot; cards may be dealt and shown."""
    PAID = auto()


class Position:
    def __init__(
        self,
        small_blind: int,
        betting: Betting,
        moves: tuple[Move, ...],
        phase: Phase = Phase.PLAY,
        settlement: Settlement | None = None,
    ) -> None:
        self.small_blind = small_blind
        self.betting = betting
        self.moves = moves
        self.phase = phase
        self.settlement = settlement
        players = betting.players
        self.stacks = [settlement.stacks[p.seat] if settlement else p.stack for p in players]
        self.all_bets = sum(player.bet for player in players)
        self.pot = sum(player.spent for player in players) - self.all_bets
        self._next: dict[object, Position | None] = {}
        self._labels: list[tuple[str, ...]] | None = None

    @classmethod
    def opening(cls, deal: Deal, small_blind: int, rules: HouseRules) -> Self:
        big_blind = small_blind * rules.big_blind_ratio
        return cls(small_blind, *Betting.start(deal.stacks, small_blind, big_blind, rules))

    def folded(self) -> "Position":
        return self._next.get("fold") or self._after("fold", *self.betting.fold())

    def called(self) -> "Position":
        return self._next.get("call") or self._after("call", *self.betting.check_or_call())

    def raised_to(self, total: int) -> "Position":
        return self._next.get(total) or self._after(total, *self.betting.raise_to(total))

    def swept(self, ranks: Mapping[int, int]) -> "Position | None":
        """What the dealer does when it is nobody's turn: collect the bets, or pay the pots."""
        if "sweep" not in self._next:
            self._next["sweep"] = self._sweep(ranks)
        return self._next["sweep"]

    def mismatches(self, view: View) -> set[Mismatch]:
        found: set[Mismatch] = set()
        playing = self.phase is Phase.PLAY
        for player, expected, labels, stack, bet, label, holding, holding_field in zip(
            self.betting.players,
            self.stacks,
            self._labels or self._allowed_labels(),
            view.stacks,
            view.bets,
            view.labels,
            view.holding,
            view.holding_fields,
            strict=True,
        ):
            if stack != expected and stack is not None:
                found.add((f"{player.seat}.stack", stack, expected))
            if bet != player.bet and bet is not None:
                found.add((f"{player.seat}.bet", bet, player.bet))
            if label not in labels and label is not None:
                found.add((f"{player.seat}.label", label, labels[0]))
            if holding is player.folded and (holding or playing):
                found.add((holding_field, holding, not holding))
        if view.pot not in (self.pot, None) and not (self.phase is Phase.PAID and view.pot == 0):
            found.add(("pot", view.pot, self.pot))
        if view.all_bets not in (self.all_bets, None):
            found.add(("bets", view.all_bets, self.all_bets))
        size, street = self.board_size, self.betting.street
        if view.board_at_least > size:
            found.add((BOARD[view.board_at_least - 1], True, False))
        elif view.board_at_most < BOARD_SIZE[street] and self.moves[-1].street is street:
            found.add((BOARD[BOARD_SIZE[street] - 1], False, True))
        return found

    @property
    def board_size(self) -> int:
        """The most board cards that can be out."""
        showdown = self.phase is not Phase.PLAY and len(self.betting.contenders) > 1
        return len(BOARD) if showdown else BOARD_SIZE[self.betting.street]

    def _after(self, key: object, betting: Betting, move: Move) -> "Position":
        self._next[key] = position = Position(self.small_blind, betting, (*self.moves, move))
        return position

    def _sweep(self, ranks: Mapping[int, int]) -> "Position | None":
        betting = self.betting
        if self.phase is Phase.PLAY:
            phase = Phase.OVER if betting.is_over else Phase.PLAY
            return Position(self.small_blind, betting.collect(), self.moves, phase)
        if self.phase is Phase.OVER and (settlement := settle(betting, ranks)):
            return Position(self.small_blind, betting, self.moves, Phase.PAID, settlement)
        return None

    def _allowed_labels(self) -> list[tuple[str, ...]]:
        """A label names its seat's last action, until that seat's next turn or the next street."""
        betting = self.betting
        last = {move.seat: move for move in self.moves if move.kind not in POSTS}
        self._labels = []
        for index, player in enumerate(betting.players):
            move = last.get(player.seat)
            is_current = move is not None and move.street is betting.street
            labels = [move.kind.value] if move and (is_current or player.folded) else []
            if not player.stack:
                labels.append(ALL_IN)
            if self.phase is not Phase.PLAY and not player.folded:
                labels.append(WINNER)
            if not is_current or index == betting.turn or self.phase is not Phase.PLAY:
                labels.append("")
            self._labels.append(tuple(labels))
        return self._labels
