"""Writing hands, or players' statistics, to a file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from msgspec import Struct
from msgspec.structs import replace

from pipeline.analytics.results import Name, PlayerStats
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
    file: TextIO, hands: Iterable[Hand], form: Format, pseudonyms: Pseudonyms | None
) -> ExportSummary:
    done = ExportSummary()
    for hand in hands:
        if can_write(hand, form):
            done.written += 1
            file.write(write(pseudonyms.hand(hand) if pseudonyms else hand, form, done.written))
        else:
            done.left_out += 1
    return done


def write_hand_rows(
    file: TextIO, hands: Iterable[Hand], names: Sequence[Name], pseudonyms: Pseudonyms | None
) -> ExportSummary:
    """From the seat of the player with these names, or else from the hero's."""
    done = ExportSummary()

    def seated() -> Iterator[tuple[Hand, int | None]]:
        for hand in hands:
            done.written += 1
            own = (seat.seat for seat in hand.seats if Name(seat.name or "", hand.site) in names)
            yield pseudonyms.hand(hand) if pseudonyms else hand, next(own, hand.hero)

    write_csv(file, hand_rows(seated()))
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
