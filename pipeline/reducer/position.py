"""A point in one possible course of a hand, and what the screen would show there."""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property
from math import ceil
from typing import Self

from pipeline.poker.betting import BOARD_SIZE, POSTS, Betting, Game, Move, Street
from pipeline.poker.money import MOST
from pipeline.poker.pots import Settlement, settle, unmatched
from pipeline.reducer.deal import Deal, Opening
from pipeline.reducer.scribe import Scribe
from pipeline.reducer.view import ALL_IN, BOARD, WINNER, View

Mismatch = tuple[str, object, object]
"""A field, what it shows, and what it should."""

Bounds = tuple[int, int]
"""The least and the most that a field may show."""


class Phase(Enum):
    PLAY = auto()
    OVER = auto()
    """The last bets are in the pot; cards may be dealt and shown."""
    PAID = auto()


class Position:
    def __init__(
        self,
        opening: Opening,
        brief_labels: bool,
        betting: Betting,
        moves: tuple[Move, ...],
        phase: Phase = Phase.PLAY,
        settlement: Settlement | None = None,
    ) -> None:
        self.opening = opening
        self.brief_labels = brief_labels
        self.betting = betting
        self.moves = moves
        self.phase = phase
        self.settlement = settlement
        players, rules = betting.players, betting.game.rules
        self.stacks = [settlement.stacks[p.seat] if settlement else p.stack for p in players]
        self.all_bets = sum(player.bet for player in players)
        self.pot = betting.pot - self.all_bets
        is_raked = betting.street is not Street.PREFLOP
        self.least_pot = self.pot - ceil(self.pot * rules.max_rake * is_raked)
        self.is_settling = rules.cash and phase is not Phase.PLAY
        """A cash client returns a bet, takes the rake and pushes each pot in its own order."""
        self._next: dict[object, Position | None] = {}
        self._labels: list[tuple[str, ...]] | None = None

    @classmethod
    def start(cls, deal: Deal, opening: Opening, scribe: Scribe) -> Self:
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

    @cached_property
    def bounds(self) -> dict[str, Bounds]:
        """For each field that shows an amount."""
        return self._settling_bounds() if self.is_settling else self._exact_bounds()

    def mismatches(self, view: View) -> set[Mismatch]:
        found: set[Mismatch] = set()
        playing, bounds = self.phase is Phase.PLAY, self.bounds
        # The bounds come in this order too.
        amounts = (*view.stacks, *view.bets, view.pot, view.all_bets, view.total)
        for shown, (field, (least, most)) in zip(amounts, bounds.items(), strict=True):
            if shown is not None and not least <= shown <= most:  # noqa: SIM102
                if shown or self.phase is not Phase.PAID or field not in ("pot", "total"):
                    found.add((field, shown, most if shown > most else least))
        for place, (least, most) in self._short_payments:
            if (stack := view.stacks[place]) is not None and least < stack < most:
                found.add((f"{self.betting.players[place].seat}.stack", stack, least))
        for field, count in view.rounded:
            least, most = bounds[field]
            if count.most < least or count.least > most:
                found.add((field, count.shown, most if count.least > most else least))
        for player, labels, label, holding, holding_field in zip(
            self.betting.players,
            self._labels or self._allowed_labels(),
            view.labels,
            view.holding,
            view.holding_fields,
            strict=True,
        ):
            if label not in labels and label is not None:
                found.add((f"{player.seat}.label", label, labels[0]))
            if holding is player.folded and (holding or playing):
                found.add((holding_field, holding, not holding))
        for place, board in view.flashes:
            # The same word may linger from the last street, but it cannot appear for it now.
            seat, label = self.betting.players[place].seat, view.labels[place]
            last = next((move for move in reversed(self.moves) if move.seat == seat), None)
            if last and label == last.kind.value and BOARD_SIZE[last.street] < board:
                found.add((f"{seat}.label", label, ""))
        size, street = self.board_size, self.betting.street
        if view.board_at_least > size:
            found.add((BOARD[view.board_at_least - 1], True, False))
        elif view.board_at_most < BOARD_SIZE[street] and self.moves[-1].street is street:  # noqa: SIM102
            if not (self.is_settling and self.phase is Phase.PAID and view.is_cleared):
                found.add((BOARD[BOARD_SIZE[street] - 1], False, True))
        return found

    @property
    def board_size(self) -> int:
        """The most board cards that can be out."""
        showdown = self.phase is not Phase.PLAY and len(self.betting.contenders) > 1
        return len(BOARD) if showdown else BOARD_SIZE[self.betting.street]

    @cached_property
    def _short_payments(self) -> list[tuple[int, Bounds]]:
        """By a winner's place, two stacks between which lies less than any of their shares."""
        found = []
        if self.is_settling and self.settlement:
            kept = 1 - self.betting.game.rules.max_rake
            for place, player in enumerate(self.betting.players):
                awards = (a for a in self.settlement.awards if player.seat in a.shares)
                if least := min((award.shares[player.seat] for award in awards), default=0):
                    back = player.stack + self.settlement.returned.get(player.seat, 0)
                    gaps = (player.stack, back), (back, back + int(least * kept) - 1)
                    found += [(place, gap) for gap in gaps]
        return found

    def _exact_bounds(self) -> dict[str, Bounds]:
        players, bets = self.betting.players, self.all_bets
        return {
            **{f"{p.seat}.stack": (s, s) for p, s in zip(players, self.stacks, strict=True)},
            **{f"{p.seat}.bet": (p.bet, p.bet) for p in players},
            "pot": (self.least_pot, self.pot),
            "bets": (bets, bets),
            "total": (self.least_pot + bets, self.pot + bets),
        }

    def _settling_bounds(self) -> dict[str, Bounds]:
        """The payout itself is checked once it has come to rest."""
        players, returned = self.betting.players, unmatched(self.betting)
        awards = self.settlement.awards if self.settlement else ()
        winners = {seat for award in awards for seat in award.shares}
        return {
            **{
                f"{p.seat}.stack": (
                    p.stack,
                    p.stack + (self.pot if p.seat in winners else returned.get(p.seat, 0)),
                )
                for p in players
            },
            **{f"{p.seat}.bet": (0, MOST if p.seat in winners else p.spent) for p in players},
            **dict.fromkeys(("pot", "bets", "total"), (0, self.pot)),
        }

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

    def _allowed_labels(self) -> list[tuple[str, ...]]:
        """A label names its seat's last action, until that seat's next turn or the next street.

        A brief one goes by the clock instead.
        """
        betting, brief = self.betting, self.brief_labels
        last = {move.seat: move for move in self.moves if move.kind not in POSTS}
        self._labels = []
        for index, player in enumerate(betting.players):
            move = last.get(player.seat)
            is_current = move is not None and move.street is betting.street
            labels = [move.kind.value] if move and (is_current or player.folded or brief) else []
            if not player.stack:
                labels.append(ALL_IN)
            if self.phase is not Phase.PLAY and not player.folded:
                labels.append(WINNER)
            if brief or not is_current or index == betting.turn or self.phase is not Phase.PLAY:
                labels.append("")
            self._labels.append(tuple(labels))
        return self._labels
