"""What each player did in one hand, and had the chance to do."""

from collections.abc import Iterable

from msgspec import Struct

from pipeline.analytics.flags import BIT
from pipeline.poker.betting import AGGRESSIVE, STREETS, Betting, Kind, Street
from pipeline.poker.decisions import could_raise, decisions
from pipeline.poker.positions import Position, order_of, positions
from pipeline.poker.records import Action, Hand, Status, winnings

SHOWDOWN = len(STREETS)
"""Follows the streets' own indices as the furthest that a player got."""
REACHED = (*map(str, STREETS), "showdown")

_STEALERS = (Position.CO, Position.BTN, Position.SB)
_FOLD_TO_STEAL = {Position.SB: "fold_sb_to_steal", Position.BB: "fold_bb_to_steal"}


class Tally(Struct, gc=False):
    position: Position
    did: int = 0
    could: int = 0
    """Sets of flags, as bits."""
    bets: int = 0
    """Bets and raises after the flop."""
    calls: int = 0
    folds: int = 0
    reached: int = 0

    def chance(self, flag: str, taken: bool) -> None:
        """The player had the chance that one of `flags.FLAGS` counts, and took it or not."""
        self.could |= BIT[flag]
        if taken:
            self.did |= BIT[flag]

    def has(self, flag: str) -> bool:
        return bool(self.did & BIT[flag])


def tally(hand: Hand, taken: Iterable[tuple[Betting, Action]] | None = None) -> dict[int, Tally]:
    """By seat. Of a partial hand, the decisions up to its first doubt count."""
    order = order_of(hand)
    tallies = {seat: Tally(position) for seat, position in positions(hand, order).items()}
    preflop, postflop = _Preflop(), None
    for state, action in decisions(hand, order) if taken is None else taken:
        if action.street is Street.PREFLOP:
            preflop.count(state, action, tallies[action.seat])
            continue
        if postflop is None or postflop.street is not action.street:
            postflop = _Postflop(action.street, postflop, preflop.raisers, tallies)
        postflop.count(state, action, tallies[action.seat])
    _count_ending(hand, tallies)
    return tallies


class _Preflop:
    def __init__(self) -> None:
        self.raisers: list[int] = []
        self._callers = 0
        """Since the last raise, or limpers before the first."""
        self._is_steal = False

    def count(self, state: Betting, action: Action, own: Tally) -> None:
        chance, raises, position = own.chance, len(self.raisers), own.position
        folded, called = action.kind is Kind.FOLD, action.kind is Kind.CALL
        raised = action.kind in AGGRESSIVE
        is_open = raised or could_raise(state)
        is_first = not own.could
        in_blind = position in _FOLD_TO_STEAL

        chance("vpip", called or raised)
        if is_open:
            chance("pfr", raised)
        if raises == 0:
            if position is not Position.BB:
                chance("limp", called)
            if not self._callers:
                chance("rfi", raised)
                if position is not Position.BB:
                    chance("open_limp", called)
                if is_open and position in _STEALERS:
                    chance("steal", raised)
        elif is_first and not in_blind:
            chance("cold_call", called)
        elif own.has("limp") and not own.could & BIT["limp_fold"]:
            chance("limp_fold", folded)

        if raises == 1:
            if is_open:
                chance("three_bet", raised)
                if self._callers:
                    chance("squeeze", raised)
            if self._is_steal and in_blind and not self._callers:
                chance("fold_to_steal", folded)
                chance(_FOLD_TO_STEAL[position], folded)
                if is_open:
                    chance("three_bet_steal", raised)
        elif raises == 2:
            chance("fold_to_three_bet", folded)
            if action.seat == self.raisers[0]:
                chance("fold_to_three_bet_after_raising", folded)
            if is_open:
                chance("four_bet", raised)
        elif raises == 3 and action.seat == self.raisers[1]:
            chance("fold_to_four_bet", folded)

        self._callers += called
        if raised:
            self.raisers.append(action.seat)
            self._callers, self._is_steal = 0, own.has("steal")


class _Postflop:
    def __init__(
        self,
        street: Street,
        before: "_Postflop | None",
        preflop_raisers: list[int],
        tallies: dict[int, Tally],
    ) -> None:
        self.street = street
        self.bettors: list[int] = []
        self.is_cbet = False
        self._acted: set[int] = set()
        self._checked: set[int] = set()
        last = before.bettors if before else preflop_raisers
        self._aggressor = last[-1] if last else None
        continues = before is None or (before.is_cbet and len(last) == 1)
        self._cbettor = self._aggressor if continues else None
        raiser = preflop_raisers[-1] if preflop_raisers else None
        passed = raiser is not None and tallies[raiser].could & BIT["cbet_flop"]
        self._probed = raiser if passed and street is Street.TURN and not last else None

    def count(self, state: Betting, action: Action, own: Tally) -> None:
        chance, street, seat, kind = own.chance, self.street.value, action.seat, action.kind
        bet = kind in AGGRESSIVE
        if not self.bettors:
            if seat == self._cbettor:
                chance("cbet_" + street, bet)
                self.is_cbet = bet
            elif self._is_still_to_act(state, self._aggressor):
                chance("donk_" + street, bet)
            elif self._is_still_to_act(state, self._probed):
                chance("probe_turn", bet)
        elif self.is_cbet and len(self.bettors) == 1:
            chance("fold_to_cbet_" + street, kind is Kind.FOLD)
            chance("call_cbet_" + street, kind is Kind.CALL)
            chance("raise_cbet_" + street, bet)
        if seat in self._checked:
            self._checked.remove(seat)
            if bet or could_raise(state):
                chance("check_raise_" + street, bet)

        self._acted.add(seat)
        if bet:
            self.bettors.append(seat)
        elif kind is Kind.CHECK:
            self._checked.add(seat)
        own.bets += bet
        own.calls += kind is Kind.CALL
        own.folds += kind is Kind.FOLD

    def _is_still_to_act(self, state: Betting, seat: int | None) -> bool:
        if seat is None or seat in self._acted or seat == state.actor.seat:
            return False
        return any(p.seat == seat and p.stack and not p.folded for p in state.players)


def _count_ending(hand: Hand, tallies: dict[int, Tally]) -> None:
    folds = {a.seat: STREETS.index(a.street) for a in hand.actions if a.kind is Kind.FOLD}
    last = STREETS.index(hand.actions[-1].street) if hand.actions else 0
    end = SHOWDOWN if hand.shown or hand.mucked else last
    winners = winnings(hand.pots)
    for seat, own in tallies.items():
        own.reached = folds.get(seat, end)
        if own.reached and hand.status is Status.VERIFIED:
            own.chance("wwsf", seat in winners)
            own.chance("wtsd", own.reached == SHOWDOWN)
            if own.reached == SHOWDOWN:
                own.chance("wsd", seat in winners)
