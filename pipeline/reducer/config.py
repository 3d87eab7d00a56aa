"""Turns the reducer's findings, which count chips in units, into records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import msgspec

from pipeline.messages import Origin
from pipeline.poker.betting import BOARD_SIZE, POSTS, STREETS, Move, Street
from pipeline.poker.money import to_decimal
from pipeline.poker.pots import Settlement
from pipeline.poker.records import (
    Action,
    BettingRecord,
    Hand,
    Pot,
    PrebettingRecord,
    Recorded,
    Seat,
    Share,
    ShowdownRecord,
)
from pipeline.poker.rules import HouseRules
from pipeline.reducer.observe.display import Display


@dataclass(frozen=True)
class TableConfig:
    """Writes the records of one table."""

    site: str
    table: str
    tags: tuple[str, ...]
    rules: HouseRules
    own_seat: int | None = None
    display: Display = Display()  # noqa: RUF009 (it is frozen)
    clock_ms: int = 0
    """What to add to a frame's time to get a record's."""
    origin: Origin | None = None
    title: str | None = None
    """The window's."""

    def at(self, time_ms: int) -> datetime:
        return datetime.fromtimestamp((time_ms + self.clock_ms) / 1000, UTC)

    def playing(self, **rules: Any) -> "TableConfig":
        """For a hand whose table states some of its rules."""
        return replace(self, rules=msgspec.structs.replace(self.rules, **rules))

    def amount(self, units: int) -> Decimal:
        return to_decimal(units, self.rules.decimals)

    def known(self, units: int | None) -> Decimal | None:
        return None if units is None else self.amount(units)

    def heading(self, hand_id: str | None, time_ms: int) -> dict[str, Any]:
        time = self.at(time_ms)
        return {"site": self.site, "table": self.table, "hand_id": hand_id, "time": time}

    def span(self, hand_id: str | None, start_ms: int, end_ms: int) -> dict[str, Any]:
        """A finished hand's heading, with no date that is not known."""
        heading = self.heading(hand_id, start_ms) | {"ended": self.at(end_ms)}
        if origin := self.origin:
            seconds = ((ms - origin.start_ms) / 1000 for ms in (start_ms, end_ms))
            heading["recording"] = Recorded(origin.id, *seconds)
            heading |= {} if origin.is_dated else {"time": None, "ended": None}
        return heading

    def action(self, move: Move, seen: bool, ms: int | None) -> Action:
        seconds = None if ms is None or move.kind in POSTS else round(max(0, ms) / 1000, 1)
        chips = self.amount(move.chips)
        return Action(move.street, move.seat, move.kind, chips, move.all_in, not seen, seconds)

    def pots(self, settlement: Settlement) -> tuple[Pot, ...]:
        return tuple(
            Pot(self.amount(award.amount), award.eligible, self.shares(award.shares))
            for award in settlement.awards
        )

    def shares(self, shares: Mapping[int, int]) -> tuple[Share, ...]:
        return tuple(Share(seat, self.amount(units)) for seat, units in shares.items())

    def story(self, hand: Hand) -> list[PrebettingRecord | BettingRecord | ShowdownRecord]:
        """The records that lead up to a verified hand, timed at its end."""
        assert hand.big_blind is not None
        if self.origin and hand.recording:
            end_ms = self.origin.start_ms + round(hand.recording.end * 1000)
        else:
            assert hand.ended is not None
            end_ms = round(hand.ended.timestamp() * 1000) - self.clock_ms
        heading = self.heading(hand.hand_id, end_ms)
        return [
            PrebettingRecord(
                **heading,
                button=hand.button,
                small_blind=hand.small_blind,
                big_blind=hand.big_blind,
                seats=tuple(Seat(seat.seat, seat.name, seat.stack) for seat in hand.seats),
                posts=tuple(action for action in hand.actions if action.kind in POSTS),
            ),
            *betting_records(heading, hand.actions, hand.board),
            ShowdownRecord(
                **heading,
                board=hand.board,
                shown=hand.shown,
                mucked=hand.mucked,
                pots=hand.pots,
                returned=hand.returned,
            ),
        ]


def betting_records(
    heading: Mapping[str, Any], actions: Sequence[Action], board: Sequence[str]
) -> Iterator[BettingRecord]:
    """Streets and actions in order, as far as the board is known."""
    for street in STREETS:
        cards = tuple(board[: BOARD_SIZE[street]])
        if len(cards) < BOARD_SIZE[street]:
            return
        if street is not Street.PREFLOP:
            yield BettingRecord(**heading, street=street, board=cards, action=None)
        for action in actions:
            if action.street is street and action.kind not in POSTS:
                yield BettingRecord(**heading, street=street, board=cards, action=action)
