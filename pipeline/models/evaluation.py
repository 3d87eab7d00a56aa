"""What a player can work out at a turn: equity, pot odds and the expected payoff of each move."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import gcd
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pipeline.models.orders import runouts
from pipeline.models.reader import Reader
from pipeline.models.spots import Spot
from pipeline.odds.evaluator import Floats
from pipeline.odds.ranges import without
from pipeline.odds.runouts import Contest
from pipeline.odds.strength import Strength, strength
from pipeline.poker.betting import Betting, Kind, Player
from pipeline.poker.money import UNITS

_USUAL_RAISE = 0.75  # of the pot


class Payoffs(NamedTuple):
    """In the units of the betting, beside folding, which is worth 0."""

    call: float
    raise_: float | None


@lru_cache(12)
def contest(hole: tuple[int, ...], board: tuple[int, ...], boards: int) -> Contest:
    return Contest(runouts(board, boards), hole)


class Evaluation:
    """Of the player to act, who holds `hole`. At most `boards` run-outs are dealt."""

    def __init__(
        self, spot: Spot, hole: tuple[int, ...], reader: Reader, boards: int, raise_chips: int = 0
    ) -> None:
        self.spot, self.hole, self._reader, self._boards = spot, hole, reader, boards
        self.raise_chips = raise_chips or _usual_raise(spot.state)
        """What a raise would add."""
        self.opponents = [p for p in spot.state.contenders if p.seat != spot.seat]

    @property
    def rivals(self) -> list[Player]:
        """The opponents who have chosen to play or, before any has, the one with the most in."""
        spot = self.spot
        playing = [
            p
            for p in self.opponents
            if spot.board or p.seat in spot.so_far.responses or not p.stack
        ]
        return playing or [max(self.opponents, key=lambda player: player.bet)]

    @cached_property
    def equity(self) -> float:
        """The share of the pot against the ranges of the rivals."""
        return self._contest.equity(self.ranges(self.rivals))

    @cached_property
    def odds(self) -> float:
        """The same against all who have not folded: JuariBot's odds of winning."""
        return self._contest.equity(self.ranges(self.opponents))

    @property
    def side_odds(self) -> tuple[float, ...]:
        """The same for each side pot: without those who are all in for less."""
        players = [self.spot.state.actor, *self.opponents]
        odds = []
        for level in sorted({p.spent for p in self.opponents if not p.stack}):
            deeper = [p for p in players if p.spent + p.stack > level]
            if len(deeper) > 1 and deeper[0].seat == self.spot.seat:
                odds.append(self._contest.equity(self.ranges(deeper[1:])))
        return tuple(odds)

    @cached_property
    def strength(self) -> Strength | None:
        """Against all who have not folded, one card ahead. None before the flop."""
        if not self.spot.board:
            return None
        ranges = list(self.ranges(self.opponents))
        return strength(self.hole, self.spot.board, ranges, cards_ahead=1)

    @cached_property
    def payoffs(self) -> Payoffs:
        state = self.spot.state
        call = self._payoff(Kind.CALL, state.to_call)
        may_raise = self.spot.situation.may_raise
        return Payoffs(call, self._payoff(Kind.RAISE, self.raise_chips) if may_raise else None)

    def ranges(self, players: Sequence[Player]) -> Floats:
        """A row for each, which adds up to 1."""
        weights = np.array([self._reader.weights(p.seat, self.spot.board) for p in players])
        weights = without(weights, self.hole)
        ranges: Floats = weights / weights.sum(1, keepdims=True)
        return ranges

    @property
    def _contest(self) -> Contest:
        return contest(self.hole, self.spot.board, self._boards)

    def _payoff(self, kind: Kind, chips: int) -> float:
        """Each opponent answers once, by folding or calling; then the cards are dealt out."""
        spot, opponents = self.spot, self.opponents
        state, so_far = spot.state.after(kind, chips), spot.then(spot.outcome(kind, chips))
        ranges = self.ranges(opponents)
        staying, owed = ranges.copy(), [min(state.price - p.bet, p.stack) for p in opponents]
        for row, player, due in zip(staying, opponents, owed, strict=True):
            if due:
                answer = replace(state, turn=state.players.index(player))
                row *= self._reader.staying(so_far.spot(answer, spot.board))
        weights, passed = self._contest.standings(np.vstack([staying, ranges - staying]))
        stay, fold = np.split(weights, 2)
        beaten = passed[:, : len(opponents)]

        mine = spot.state.actor.spent + chips
        spent = np.array([player.spent for player in opponents])
        reach = spent + owed
        won, dead = 0.0, sum([player.dead for player in state.players])
        for low, high in pairwise(sorted({0, mine, *reach.clip(max=mine).tolist()})):
            # One who is all in for less has no claim on this part of the pot.
            out_of_the_way = np.where(reach[:, None] >= high, fold + beaten, fold + stay)
            there = sum([min(max(p.spent, low), high) - low for p in state.players])
            to_come = reach.clip(low, high) - spent.clip(low, high)
            pot = there + dead * (low == 0) + to_come @ (beaten / (out_of_the_way + 1e-300))
            won += Contest.mean(out_of_the_way.prod(1) * pot, fold + stay)
        return won - chips


def _usual_raise(state: Betting) -> int:
    if not (legal := state.raise_range()):
        return 0
    chip = gcd(UNITS, state.game.big_blind, *[p.spent for p in state.players])
    wanted = state.price + chip * round(_USUAL_RAISE * (state.pot + state.to_call) / chip)
    return min(max(min(wanted, state.covering_bet), legal[0]), legal[-1]) - state.actor.bet
