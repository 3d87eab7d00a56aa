"""CSV that a spreadsheet opens without running anything in it."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, tzinfo
from typing import TextIO

from pipeline.analytics.flags import Flag
from pipeline.analytics.results import PlayerStats
from pipeline.formats.text import unnamed
from pipeline.local_time import local
from pipeline.poker.positions import order_of, positions
from pipeline.poker.records import Hand, Status, winnings

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_STATISTICS = (*Flag, "af", "afq")
_OF_A_SEAT = ("player", "position", "cards", "net", "net_bb")
_MONEY = ("net", "adjusted", "showdown", "non_showdown", "bb_per_100", "bb_per_100_margin")


def write_csv(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    csv.writer(file).writerows([_as_text(cell) for cell in row] for row in rows)


def hand_rows(
    hands: Iterable[tuple[Hand, int | None]], zone: tzinfo | None
) -> Iterator[Sequence[object]]:
    """A heading, then a row for each hand, about the seat that comes with it."""
    yield [
        *("id", "site", "hand_id", "status", "time", "table_name", "tournament", "currency"),
        *("betting", "small_blind", "big_blind", "table_size", "board", "pot", "rake", "winners"),
        *_OF_A_SEAT,
        *("time_utc", "corrections", "disagreements", "unsure_names"),
    ]
    for hand, number in hands:
        names = {seat.seat: seat.name or unnamed(seat.seat) for seat in hand.seats}
        verified = hand.status is Status.VERIFIED
        yield [
            *(hand.id, hand.site, hand.hand_id, hand.status),
            hand.time and f"{local(hand.time, zone):%Y-%m-%d %H:%M:%S}",
            *(hand.table, hand.tournament and hand.tournament.number, hand.currency, hand.limit),
            *(hand.small_blind, hand.big_blind, len(hand.seats), " ".join(hand.board)),
            sum(pot.amount for pot in hand.pots) if verified else None,
            hand.rake,
            ", ".join(names[seat] for seat in winnings(hand.pots)),
            *_seat_cells(hand, number),
            hand.time and f"{hand.time.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
            *(" ".join(hand.corrections), " ".join(hand.disagreements)),
            ", ".join(names[seat] for seat in names if seat in hand.unsure_names),
        ]


def statistics_rows(players: Iterable[PlayerStats]) -> Iterator[Sequence[object]]:
    """A heading, then a row for each player. Each must be in a single currency."""
    parts = ("", "_low", "_high", "_count", "_chances")
    yield [
        *("name", "site", "currency", "hands", *_MONEY),
        *(name + part for name in _STATISTICS for part in parts),
    ]
    for player in players:
        won = player.winnings[0] if player.winnings else None
        row: list[object] = [player.name, player.site, won and won.currency, player.hands]
        row += [won and getattr(won, name) for name in _MONEY]
        for statistic in (player.stats[name] for name in _STATISTICS):
            estimate = (statistic.value, *(statistic.interval or (None, None)))
            row += [*(value and round(value, 4) for value in estimate), *statistic]
        yield row


def _seat_cells(hand: Hand, number: int | None) -> Sequence[object]:
    if (seat := next((seat for seat in hand.seats if seat.seat == number), None)) is None:
        return [None] * len(_OF_A_SEAT)
    position = positions(hand, order_of(hand))[seat.seat]
    net_bb = (
        round(seat.net / hand.big_blind, 2) if hand.big_blind and seat.net is not None else None
    )
    return seat.name, position, " ".join(seat.cards or ()), seat.net, net_bb


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
