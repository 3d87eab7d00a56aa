"""Decisions as the models see them: a situation that recurs from hand to hand, and an outcome."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple, Self

from pipeline.odds.cards import INDEX
from pipeline.poker.betting import (
    AGGRESSIVE,
    BOARD_SIZE,
    LIMIT_BETS,
    STREETS,
    Betting,
    Kind,
    Street,
)
from pipeline.poker.decisions import could_raise, decisions
from pipeline.poker.money import units
from pipeline.poker.positions import order_of
from pipeline.poker.records import Action, Hand
from pipeline.poker.rules import Limit

FOLD, CALL, RAISE = range(3)
"""The responses. A check is a call, and a bet is a raise."""
SIZE_LIMITS = (0.4, 0.8, 1.25)
"""Shares of the pot up to which a bet is small, medium and large. The rest are overbets."""
SIZES = len(SIZE_LIMITS) + 1
OUTCOMES = RAISE + SIZES
"""An outcome is a fold, a call, or `RAISE` plus a size. Fixed-limit raises are all of size 0."""
RIVER = STREETS.index(Street.RIVER)

_SHORT_STACK = 20  # big blinds


class Place(IntEnum):
    BUTTON = 0
    CUTOFF = 1
    HIJACK = 2
    LOJACK = 3
    EARLY = 4
    SMALL_BLIND = 5
    BIG_BLIND = 6
    HEADS_UP_BUTTON = 7
    HEADS_UP_BLIND = 8
    OUT_OF_POSITION = 9
    IN_POSITION = 10


class Lead(IntEnum):
    """Who made the last bet of the round before."""

    NOBODY = 0
    OWN = 1
    OTHER = 2


class Situation(NamedTuple):
    """Small whole numbers, so that a situation can be packed into a key."""

    fixed_limit: int
    street: int
    bets: int
    """So far in this round, up to four. The big blind is the first."""
    price: int
    """0 if checking is free, or else 1 plus the size of the bet faced."""
    earlier: int
    """The player's last response in this round; 0 if there was none."""
    place: int
    may_raise: int = 1
    crowded: int = 0
    """Before the flop, someone has called; after it, there are several opponents."""
    lead: int = Lead.NOBODY
    short: int = 0
    """Few chips are left to play for."""

    @property
    def is_free(self) -> bool:
        return not self.price

    @property
    def is_heads_up(self) -> bool:
        """Before the flop, at a table of two."""
        return self.place in (Place.HEADS_UP_BUTTON, Place.HEADS_UP_BLIND)


class Spot(NamedTuple):
    """A player's turn, with all that is public."""

    state: Betting
    board: tuple[int, ...]
    situation: Situation
    so_far: "PlaySoFar"

    @property
    def seat(self) -> int:
        return self.state.actor.seat

    def outcome(self, kind: Kind, chips: int) -> int:
        if kind not in AGGRESSIVE or not self.situation.may_raise:
            return FOLD if kind is Kind.FOLD else CALL
        if self.situation.fixed_limit:
            return RAISE
        state = self.state
        answerable = min(chips, state.covering_bet - state.actor.bet)
        return RAISE + size_of(answerable - state.to_call, state.pot + state.to_call)

    def then(self, outcome: int) -> "PlaySoFar":
        so_far, response = self.so_far, min(outcome, RAISE)
        return PlaySoFar(
            so_far.places,
            so_far.street,
            {**so_far.responses, self.seat: response},
            self.seat if response == RAISE else so_far.raiser,
            so_far.leader,
            response == CALL or (so_far.called and response == FOLD),
        )


class PlaySoFar(NamedTuple):
    """What a situation needs of the play so far, beyond the state of the betting."""

    places: Mapping[int, Place]
    street: Street
    responses: Mapping[int, int]
    raiser: int | None = None
    leader: int | None = None
    called: bool = False

    @classmethod
    def opening(cls, state: Betting) -> Self:
        """From the state in which the blinds have just been posted."""
        count, places = len(state.players), {}
        for index, player in enumerate(state.players):
            to_button = (state.game.button - index) % count
            if count == 2:
                place = Place.HEADS_UP_BLIND if to_button else Place.HEADS_UP_BUTTON
            elif player.bet:
                place = Place.SMALL_BLIND if player.bet < state.game.big_blind else Place.BIG_BLIND
            else:
                place = Place(min(to_button, Place.EARLY))
            places[player.seat] = place
        return cls(places, state.street, {})

    def spot(self, state: Betting, board: tuple[int, ...]) -> Spot:
        """The turn of `state.actor`. Cards that are still to come are cut off the board."""
        so_far = self
        if state.street is not self.street:
            so_far = PlaySoFar(self.places, state.street, {}, leader=self.raiser)
        return Spot(state, board[: BOARD_SIZE[state.street]], so_far._situation(state), so_far)

    def _situation(self, state: Betting) -> Situation:
        actor, owed, game, pot = state.actor, state.to_call, state.game, state.pot
        fixed = game.limit is Limit.FIXED_LIMIT
        behind = min(actor.stack, state.covering_bet - actor.bet)
        lead = Lead.NOBODY
        if state.street is Street.PREFLOP:
            place, crowded = self.places[actor.seat], self.called
            short = behind <= _SHORT_STACK * game.big_blind
        else:
            first = game.button + 1
            live = [p for p in state.players[first:] + state.players[:first] if not p.folded]
            last = next(player for player in reversed(live) if player.stack)
            place = Place.IN_POSITION if last is actor else Place.OUT_OF_POSITION
            crowded, short = len(live) > 2, behind <= pot
            if any(player.seat == self.leader for player in live):
                lead = Lead.OWN if self.leader == actor.seat else Lead.OTHER
        size = 0 if fixed or not owed else size_of(owed, pot - owed)
        return Situation(
            fixed,
            STREETS.index(state.street),
            min(max(state.bets, owed > 0), LIMIT_BETS),
            1 + size if owed else 0,
            self.responses.get(actor.seat, 0),
            place,
            could_raise(state),
            crowded,
            lead,
            short and not fixed,
        )


class Decision(NamedTuple):
    spot: Spot
    outcome: int


def size_of(bet: int, pot: int) -> int:
    return bisect_left(SIZE_LIMITS, bet / max(pot, 1))


def numbered(cards: tuple[str, ...] | None) -> tuple[int, ...]:
    """A record's cards as numbers; none if any of them is unknown or repeated."""
    known = tuple([INDEX[card] for card in cards or () if card in INDEX])
    return known if len(set(known)) == len(cards or ()) else ()


def decisions_of(hand: Hand) -> Iterator[tuple[Decision, Action]]:
    so_far, board = None, numbered(hand.board)
    for state, action in decisions(hand, order_of(hand)):
        spot = (so_far or PlaySoFar.opening(state)).spot(state, board)
        outcome = spot.outcome(action.kind, units(action.chips))
        yield Decision(spot, outcome), action
        so_far = spot.then(outcome)
