"""No-limit betting as an immutable state: each move returns the next state.

Players stand in the order of the blinds: small blind first, button last. Heads-up the small blind
is the button, so it acts first before the flop and last afterwards.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from pipeline.poker.rules import HouseRules


class Street(StrEnum):
    PREFLOP = "preflop"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"


class Kind(StrEnum):
    POST_SB = "post_sb"
    POST_BB = "post_bb"
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"


STREETS = tuple(Street)
BOARD_SIZE = dict(zip(STREETS, (0, 3, 4, 5), strict=True))
POSTS = (Kind.POST_SB, Kind.POST_BB)
AGGRESSIVE = (Kind.BET, Kind.RAISE)


class IllegalMoveError(ValueError):
    """The rules do not allow this move now."""


class Move(NamedTuple):
    street: Street
    seat: int
    kind: Kind
    chips: int
    """What the move adds, not the street's total."""
    all_in: bool


class Player(NamedTuple):
    seat: int
    stack: int
    bet: int = 0
    """Chips put in on this street."""
    spent: int = 0
    """Chips put in during the hand, the bet included."""
    folded: bool = False
    answered: int | None = None
    """The price after this player's last turn on this street."""

    def paying(self, chips: int) -> Self:
        return self._replace(
            stack=self.stack - chips, bet=self.bet + chips, spent=self.spent + chips
        )


class Betting(NamedTuple):
    rules: HouseRules
    big_blind: int
    players: tuple[Player, ...]
    street: Street
    price: int
    """The bet that a call matches. A short big blind does not lower it."""
    full_raise: int
    turn: int | None
    """The index of the player to act; None once the street's betting is closed."""

    @classmethod
    def start(
        cls, stacks: Sequence[tuple[int, int]], small: int, big: int, rules: HouseRules
    ) -> tuple[Self, tuple[Move, ...]]:
        """Post the blinds for (seat, stack) pairs, given from the small blind round the table."""
        players = [Player(seat, stack) for seat, stack in stacks]
        posts = []
        for index, (kind, blind) in enumerate(zip(POSTS, (small, big), strict=True)):
            poster = players[index] = players[index].paying(min(blind, players[index].stack))
            posts.append(Move(Street.PREFLOP, poster.seat, kind, poster.bet, not poster.stack))
        state = cls(rules, big, tuple(players), Street.PREFLOP, big, big, None)
        return state._pass_turn(after=1), tuple(posts)

    @property
    def actor(self) -> Player:
        if self.turn is None:
            raise IllegalMoveError("it is nobody's turn")
        return self.players[self.turn]

    @property
    def contenders(self) -> list[Player]:
        return [player for player in self.players if not player.folded]

    @property
    def is_over(self) -> bool:
        """Whether no betting is left in the hand, though cards may be."""
        return self.turn is None and (
            self.street is Street.RIVER or sum(p.stack > 0 for p in self.contenders) < 2
        )

    def raise_range(self) -> range:
        """The street totals that the player to act may bet or raise to."""
        actor = self.actor
        most = actor.bet + actor.stack
        reopened = (
            actor.answered is None
            or self.price - actor.answered >= self.full_raise
            or self.rules.short_all_in_reopens
        )
        if most <= self.price or not reopened:
            return range(0)
        return range(min(most, self.price + self.full_raise), most + 1)

    def fold(self) -> tuple[Self, Move]:
        return self._moved(self.actor._replace(folded=True), Kind.FOLD)

    def check_or_call(self) -> tuple[Self, Move]:
        owed = min(self.price - self.actor.bet, self.actor.stack)
        return self._moved(self.actor.paying(owed), Kind.CALL if owed else Kind.CHECK)

    def raise_to(self, total: int) -> tuple[Self, Move]:
        if total not in self.raise_range():
            raise IllegalMoveError(f"seat {self.actor.seat} may not raise to {total}")
        raised = self._replace(price=total, full_raise=max(self.full_raise, total - self.price))
        kind = Kind.RAISE if self.price else Kind.BET
        return raised._moved(self.actor.paying(total - self.actor.bet), kind)

    def collect(self) -> Self:
        """Sweep the bets into the pot and, unless the betting is over, open the next street."""
        if self.turn is not None:
            raise IllegalMoveError(f"seat {self.actor.seat} has yet to act")
        players = tuple(player._replace(bet=0, answered=None) for player in self.players)
        swept = self._replace(players=players, price=0, full_raise=self.big_blind)
        if self.is_over:
            return swept
        button = 0 if len(players) == 2 else len(players) - 1
        return swept._replace(street=STREETS[STREETS.index(self.street) + 1])._pass_turn(button)

    def play(self, move: Move) -> Self:
        """The state after a recorded move, which must be exactly what the rules make of it."""
        state = self.collect() if self.turn is None else self
        if move.kind in AGGRESSIVE:
            state, made = state.raise_to(state.actor.bet + move.chips)
        else:
            state, made = state.fold() if move.kind is Kind.FOLD else state.check_or_call()
        if made != move:
            raise IllegalMoveError(f"the rules give {made}, not {move}")
        return state

    def _moved(self, player: Player, kind: Kind) -> tuple[Self, Move]:
        assert self.turn is not None
        chips = self.actor.stack - player.stack
        players = list(self.players)
        players[self.turn] = player._replace(answered=self.price)
        state = self._replace(players=tuple(players))._pass_turn(after=self.turn)
        return state, Move(self.street, player.seat, kind, chips, not player.stack)

    def _pass_turn(self, after: int) -> Self:
        contenders = self.contenders
        able = [player for player in contenders if player.stack]
        # Nobody is asked to check, or to top up a short blind, against all-in players only.
        alone = len(able) == 1 and able[0].bet >= max(player.bet for player in contenders)
        if len(contenders) > 1 and not alone:
            for step in range(1, len(self.players) + 1):
                index = (after + step) % len(self.players)
                player = self.players[index]
                if player.stack and not player.folded and player.answered != self.price:
                    return self._replace(turn=index)
        return self._replace(turn=None)
