"""A player's statistics in one hand, each as times done and chances to do it."""

from collections import Counter
from typing import NamedTuple

from pipeline.poker.betting import AGGRESSIVE, POSTS, Betting, Kind, Move, Street
from pipeline.poker.money import to_units
from pipeline.poker.records import Hand
from pipeline.poker.rules import HouseRules

DECIMALS = 4
"""Stored amounts count ten-thousandths, which is exact for every currency."""

# The hand was proved under its own house rules; here it only has to replay.
_LENIENT = HouseRules(decimals=DECIMALS, short_all_in_reopens=True)


class Tally(NamedTuple):
    vpip: int = 0
    vpip_chances: int = 0
    pfr: int = 0
    pfr_chances: int = 0
    postflop_bets: int = 0
    """Bets and raises."""
    postflop_calls: int = 0
    postflop_folds: int = 0

    def stats(self) -> dict[str, tuple[int, int]]:
        """`af` is the aggression factor and `afq` the aggression frequency."""
        decisions = self.postflop_bets + self.postflop_calls + self.postflop_folds
        return {
            "vpip": (self.vpip, self.vpip_chances),
            "pfr": (self.pfr, self.pfr_chances),
            "af": (self.postflop_bets, self.postflop_calls),
            "afq": (self.postflop_bets, decisions),
        }


def tally(hand: Hand) -> dict[int, Tally]:
    """By seat, for a verified hand."""
    counts: dict[int, Counter[str]] = {seat.seat: Counter() for seat in hand.seats}
    state = _opening(hand)
    for action in hand.actions:
        if action.kind in POSTS:
            continue
        own = counts[action.seat]
        if action.street is Street.PREFLOP:
            raised = action.kind in AGGRESSIVE
            own["vpip_chances"] = 1
            own["vpip"] |= raised or action.kind is Kind.CALL
            own["pfr_chances"] |= raised or _could_raise(state)
            own["pfr"] |= raised
            move = Move(action.street, action.seat, action.kind, units(action.chips), action.all_in)
            state = state.play(move)
        elif action.kind is not Kind.CHECK:
            own["postflop_bets" if action.kind in AGGRESSIVE else f"postflop_{action.kind}s"] += 1
    return {seat: Tally(**own) for seat, own in counts.items()}


def units(amount: object) -> int:
    exact = to_units(str(amount), DECIMALS)
    assert exact is not None
    return exact


def _opening(hand: Hand) -> Betting:
    stacks = [(seat.seat, units(seat.stack)) for seat in hand.seats]
    first = [seat for seat, _ in stacks].index(hand.actions[0].seat)
    blinds = units(hand.small_blind), units(hand.big_blind)
    return Betting.start(stacks[first:] + stacks[:first], *blinds, _LENIENT)[0]


def _could_raise(state: Betting) -> bool:
    """The betting is open to the player, and somebody has the chips to answer."""
    actor = state.actor
    return bool(state._replace(rules=HouseRules()).raise_range()) and any(
        other is not actor and other.stack + other.bet > state.price for other in state.contenders
    )
