"""CSV that a spreadsheet opens without running anything in it."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from pipeline.analytics.flags import Flag
from pipeline.analytics.results import PlayerStats

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_STATISTICS = (*Flag, "af", "afq")
_MONEY = ("net", "adjusted", "showdown", "non_showdown", "bb_per_100", "bb_per_100_margin")


def write_csv(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    csv.writer(file).writerows([_as_text(cell) for cell in row] for row in rows)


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


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
