"""Walks through a record's betting. The record is trusted: it was proved when it was made."""

from collections.abc import Iterator

from msgspec.structs import replace

from pipeline.poker.betting import POSTS, Betting, Game
from pipeline.poker.money import known_units, units
from pipeline.poker.records import Action, Hand
from pipeline.poker.replay import table_stakes
from pipeline.poker.rules import HouseRules

_STANDARD = HouseRules()


def decisions(hand: Hand, order: list[int]) -> Iterator[tuple[Betting, Action]]:
    """Each decision of a record, with the state in which it was taken."""
    posts = [(a.seat, a.kind, units(a.chips)) for a in hand.actions if a.kind in POSTS]
    if hand.big_blind is None or len(posts) == len(hand.actions):
        return
    cap = known_units(hand.cap)
    stacks = {seat.seat: known_units(seat.stack) for seat in hand.seats}
    game = Game(_STANDARD, units(hand.big_blind), len(order) - 1, hand.limit)
    state, _ = Betting.posted(game, [(s, table_stakes(stacks[s], cap)) for s in order], posts)
    for action in hand.actions[len(posts) :]:
        if action.street is not state.street:
            state = replace(state, turn=None).collect()
        if state.turn is None or order[state.turn] != action.seat:
            turn = order.index(action.seat)
            if not state.players[turn].stack:  # folded by the house, which is no decision
                state, _ = state.forfeit(action.seat)
                continue
            state = replace(state, turn=turn)  # the hand was proved under other house rules
        yield state, action
        state = state.after(action.kind, units(action.chips))


def could_raise(state: Betting) -> bool:
    """The betting is open to the player, and somebody has the chips to answer."""
    return state.may_raise(_STANDARD) and state.covering_bet > state.price
