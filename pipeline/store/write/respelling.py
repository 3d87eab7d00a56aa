"""Puts right the names of stored hands that were read unsurely, once there is better evidence."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from msgspec.structs import replace
from sqlalchemy import Connection, select

from pipeline.poker.dedupe.comparison import compare, look_alike
from pipeline.poker.records import Hand, Respelling, Seat, Source
from pipeline.store import schema
from pipeline.store.database import in_parts
from pipeline.store.read.queries import RECORDS, by_key
from pipeline.store.rows import derive, epoch_ms
from pipeline.store.text import storable
from pipeline.store.write import players, writer

_hands, _seats, _names = schema.hands.c, schema.seats.c, schema.names.c
_LONGEST_SESSION = timedelta(hours=12)


def respell(connection: Connection, respellings: Iterable[Respelling]) -> None:
    for respelling in respellings:
        for ids in in_parts(respelling.hands):
            hands = by_key(connection, RECORDS.where(_hands.id.in_([*map(storable, ids)])))
            _rename(connection, hands, respelling.seat, storable(respelling.name))


def follow(connection: Connection, outranked: Iterable[tuple[Hand, Hand]]) -> None:
    """What a better record says of a reading's names holds for the rest of that session."""
    done = set()
    for reading, best in outranked:
        for read, right in compare(reading, best).pairs:
            if not (read.name and right.name) or right.seat in best.unsure_names:
                continue
            # Some sites' histories give every player a made-up name.
            if read.name != right.name and not look_alike(read.name, right.name):
                continue
            session = (reading.table, read.seat, read.name, reading.time and reading.time.date())
            if read.seat in reading.unsure_names and session not in done:
                done.add(session)
                hands = dict(_session(connection, reading, read))
                _rename(connection, hands, read.seat, right.name)
            if read.name != right.name:
                players.hand_over(connection, reading.site, read.name, right.name)


def _session(connection: Connection, reading: Hand, seat: Seat) -> Iterator[tuple[int, Hand]]:
    """The hands of the same table that have the same spelling in the same seat."""
    name = select(_names.key).where(_names.site == reading.site, _names.name == seat.name)
    seated = select(_seats.hand).where(_seats.name.in_(name), _seats.seat == seat.seat)
    if reading.time:
        first, last = (epoch_ms(reading.time + way * _LONGEST_SESSION) for way in (-1, 1))
        seated = seated.where(_seats.time_ms.between(first, last))
    query = RECORDS.where(_hands.key.in_(seated), _hands.table_name == reading.table)
    for key, hand in by_key(connection, query).items():
        videos = {seen.recording and seen.recording.id for seen in (hand, reading)}
        if hand.source is Source.SCREEN and len(videos) == 1:
            yield key, hand


def _rename(connection: Connection, hands: dict[int, Hand], seat: int, name: str) -> None:
    renamed, misspelt = {}, set()
    for key, hand in hands.items():
        is_taken = any(other.name == name for other in hand.seats if other.seat != seat)
        if seat in hand.unsure_names and not is_taken:
            misspelt |= {(hand.site, s.name) for s in hand.seats if s.seat == seat and s.name}
            seats = tuple(replace(s, name=name) if s.seat == seat else s for s in hand.seats)
            unsure = tuple(other for other in hand.unsure_names if other != seat)
            renamed[key] = derive(replace(hand, seats=seats, unsure_names=unsure))
    writer.rewrite(connection, renamed)
    for site, was in misspelt:
        players.hand_over(connection, site, was, name)
