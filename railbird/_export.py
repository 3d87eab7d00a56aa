"""Writing hands, or players' statistics, to a file."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import TextIO

from msgspec import Struct
from msgspec.structs import replace

from pipeline.analytics.results import PlayerStats
from pipeline.formats.anonymise import Pseudonyms
from pipeline.formats.export import Format, can_write, write
from pipeline.formats.spreadsheet import hand_rows, statistics_rows, write_csv
from pipeline.poker.records import Hand


class ExportSummary(Struct):
    written: int = 0
    """Hands, or rows of statistics."""
    left_out: int = 0
    """Partial hands, in a format that cannot say that they are."""


def write_hands(
    file: TextIO,
    hands: Iterable[Hand],
    form: Format,
    pseudonyms: Pseudonyms | None,
    zone: tzinfo | None,
) -> ExportSummary:
    done = ExportSummary()
    for hand in hands:
        if can_write(hand, form):
            done.written += 1
            file.write(
                write(pseudonyms.hand(hand) if pseudonyms else hand, form, done.written, zone)
            )
        else:
            done.left_out += 1
    return done


def write_hand_rows(
    file: TextIO,
    hands: Iterable[tuple[Hand, int | None]],
    pseudonyms: Pseudonyms | None,
    zone: tzinfo | None,
) -> ExportSummary:
    """From the seat that comes with each hand, or else from the hero's."""
    done = ExportSummary()

    def seated() -> Iterator[tuple[Hand, int | None]]:
        for hand, seat in hands:
            done.written += 1
            yield pseudonyms.hand(hand) if pseudonyms else hand, hand.hero if seat is None else seat

    write_csv(file, hand_rows(seated(), zone))
    return done


def write_statistics(
    file: TextIO, players: Iterable[PlayerStats], pseudonyms: Pseudonyms | None
) -> ExportSummary:
    done = ExportSummary()

    def counted() -> Iterator[PlayerStats]:
        for player in players:
            done.written += 1
            name = pseudonyms.name(player.site, player.name) if pseudonyms else player.name
            yield replace(player, name=name)

    write_csv(file, statistics_rows(counted()))
    return done
