"""Puts hands and all that follows from them into the tables, inside one transaction."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from sqlalchemy import Connection, Table, delete, select, update

from pipeline.poker.records import Source, Status
from pipeline.store import schema, totals
from pipeline.store.database import Row, insert_rows, next_key
from pipeline.store.rows import Derived

_T = TypeVar("_T")
_AT_ONCE = 10_000  # values in one statement; SQLite takes 32,766
_names = schema.names.c


def insert(connection: Connection, hands: Mapping[int, Derived]) -> None:
    """Under keys that are free."""
    games = _game_keys(connection, {derived.game for derived in hands.values()})
    names = _name_keys(connection, list(hands.values()))
    rows: dict[Table, list[Row]] = {
        table: []
        for table in (schema.hands, schema.records, schema.seats, schema.timings, schema.tags)
    }
    for key, (hand, record, match_key, time_ms, game, facts, seats) in hands.items():
        verified, site = hand.status is Status.VERIFIED, hand.site
        shared = (verified, time_ms, games[game])
        rows[schema.hands].append((key, hand.id, site, hand.hand_id, match_key, *shared, *facts))
        rows[schema.records].append((key, record))
        rows[schema.seats] += [
            (key, seat, names.get((site, name)), games[game], verified, time_ms, *row)
            for seat, name, row in seats
        ]
        rows[schema.tags] += [(key, tag) for tag in hand.tags]
        if timed := [pair for pair in enumerate(hand.actions) if pair[1].seconds is not None]:
            seated = {seat: names[site, name] for seat, name, _ in seats if name is not None}
            rows[schema.timings] += [
                (key, turn, action.seat, seated[action.seat], str(action.kind), action.seconds)
                for turn, action in timed
                if verified and action.seat in seated
            ]
    for table, its_rows in rows.items():
        insert_rows(connection, table, its_rows)
    for keys in in_parts(list(hands)):
        totals.add(connection, schema.seats.c.hand.in_(keys))


def remove(connection: Connection, hands: Sequence[int]) -> None:
    for keys in in_parts(hands):
        totals.subtract(connection, keys)
        connection.execute(delete(schema.hands).where(schema.hands.c.key.in_(keys)))


def in_parts(values: Sequence[_T]) -> Iterator[Sequence[_T]]:
    return (values[start : start + _AT_ONCE] for start in range(0, len(values), _AT_ONCE))


def _game_keys(connection: Connection, wanted: set[Row]) -> dict[Row, int]:
    keys = {tuple(game): key for key, *game in connection.execute(select(schema.games))}
    new = list(enumerate(sorted(wanted - keys.keys(), key=str), next_key(connection, schema.games)))
    insert_rows(connection, schema.games, [(key, *game) for key, game in new])
    return keys | {game: key for key, game in new}


def _name_keys(connection: Connection, hands: list[Derived]) -> dict[tuple[str, str | None], int]:
    wanted = {
        (d.hand.site, name): False for d in hands for _, name, _ in d.seats if name is not None
    }
    for derived in hands:
        if derived.hand.source is Source.SCREEN:
            wanted |= {(derived.hand.site, n): True for _, n, _ in derived.seats if n is not None}

    keys: dict[tuple[str, str | None], int] = {}
    query = select(_names.key, _names.site, _names.name, _names.watched)
    for part in in_parts(list({name for _, name in wanted})):
        for key, site, name, watched in connection.execute(
            query.where(_names.name.in_(part))
        ).all():
            keys[site, name] = key
            if wanted.get((site, name)) and not watched:
                connection.execute(
                    update(schema.names).where(_names.key == key).values(watched=True)
                )
    new = list(enumerate((n for n in wanted if n not in keys), next_key(connection, schema.names)))
    insert_rows(connection, schema.names, [(key, *name, key, wanted[name]) for key, name in new])
    return keys | {name: key for key, name in new}
