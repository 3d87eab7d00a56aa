"""Who a name stands for: look-up, aliases, notes, and names that may be misreadings."""

import time
from collections import defaultdict
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select, update

from glyphs.errors import RailbirdError
from pipeline.analytics.choices import suggestions
from pipeline.analytics.lookalikes import lookalikes
from pipeline.analytics.results import Name, Note
from pipeline.formats.values import UnreadableError, read_name
from pipeline.store import schema
from pipeline.store.database import next_key
from pipeline.store.text import is_called, storable

LONGEST_NOTE = 10_000

_names, _notes, _seats = schema.names.c, schema.notes.c, schema.seats.c
_aliases = schema.names.alias().c
# A name whose hands have all been removed is no longer known, unless it has notes or aliases.
_ONE_NAME = select(_names.key, _names.person, _names.name, _names.site).where(
    exists().where(_seats.name == _names.key)
    | _names.key.in_(select(_notes.name))
    | (_names.key != _names.person)
    | _names.key.in_(select(_aliases.person).where(_aliases.person != _aliases.key))
)


class Known(NamedTuple):
    key: int
    person: int
    name: str
    site: str


def find(connection: Connection, name: str, site: str | None) -> Known:
    """By the exact name, or else by the only one that differs in case."""
    try:
        name = read_name(name)
    except UnreadableError as error:
        raise RailbirdError(str(error)) from error
    query = _ONE_NAME if site is None else _ONE_NAME.where(is_called(_names.site, site))
    found = [Known(*row) for row in connection.execute(query.where(_names.name == name))]
    if not found:
        everyone = [Known(*row) for row in connection.execute(query)]
        found = [known for known in everyone if known.name.casefold() == name.casefold()]
        if not found:
            near = suggestions(name, (known.name for known in everyone))
            hint = f"; did you mean {' or '.join(map(repr, near))}?" if near else ""
            raise RailbirdError(f"no player is called {name!r}{f' on {site}' * bool(site)}{hint}")
    if len({known.person for known in found}) > 1:
        choices = " or ".join(f"{known.name!r} on {known.site}" for known in found)
        raise RailbirdError(f"{name!r} could be {choices}: give the exact name, and --site")
    return found[0]


def known_among(connection: Connection, names: list[str], site: str) -> list[str]:
    wanted = _names.name.in_([*map(storable, names)]), _names.site == storable(site)
    return [known.name for known in connection.execute(_ONE_NAME.where(*wanted))]


def names_of(connection: Connection, person: int) -> list[Known]:
    """The main name first."""
    query = _ONE_NAME.where(_names.person == person).order_by(_names.key != person, _names.key)
    return [Known(*row) for row in connection.execute(query)]


def join(connection: Connection, main: Known, alias: Known) -> None:
    if main.person == alias.person:
        return
    if _have_met(connection, main.person, alias.person):
        raise RailbirdError(
            f"{main.name!r} and {alias.name!r} have shared a hand, so they are two players"
        )
    query = update(schema.names).where(_names.person == alias.person).values(person=main.person)
    connection.execute(query)


def split(connection: Connection, alias: Known) -> None:
    others = [known.key for known in names_of(connection, alias.person) if known.key != alias.key]
    if not others:
        raise RailbirdError(f"{alias.name!r} is joined to no other name")
    connection.execute(update(schema.names).where(_names.key.in_(others)).values(person=others[0]))
    connection.execute(update(schema.names).where(_names.key == alias.key).values(person=alias.key))


def hand_over(connection: Connection, site: str, misspelt: str, right: str) -> None:
    """A misspelt name that is left with no hands passes on its notes and aliases."""
    query = select(_names.key, _names.person, _names.name, _names.site).where(_names.site == site)
    rows = connection.execute(query.where(_names.name.in_([misspelt, right])))
    known = {row.name: Known(*row) for row in rows}
    if len(known) < 2:
        return
    old, new = known[misspelt], known[right]
    if connection.scalar(select(exists().where(_seats.name == old.key))):
        return
    connection.execute(update(schema.notes).where(_notes.name == old.key).values(name=new.key))
    others = [one for one in names_of(connection, old.person) if one.key != old.key]
    if others:
        split(connection, old)
        rest, person = others[0].key, _person_of(connection, new)
        if rest != person and not _have_met(connection, rest, person):
            main, alias = (person, rest) if old.key == old.person else (rest, person)
            joined = update(schema.names).where(_names.person == alias).values(person=main)
            connection.execute(joined)


def aliases(connection: Connection) -> list[list[Name]]:
    people = select(_names.person).where(_names.person != _names.key).distinct()
    return [
        [Name(known.name, known.site) for known in names_of(connection, person)]
        for person in sorted(connection.scalars(people).all())
    ]


def possible_misreadings(connection: Connection, person: int | None) -> list[tuple[Name, Name]]:
    """Look-alike names of one site, one of them read from a screen, that never shared a hand."""
    watched = defaultdict(list)
    for site, name in connection.execute(select(_names.site, _names.name).where(_names.watched)):
        watched[site].append(name)
    pairs = {}
    for site, read in watched.items():
        known = {
            row.name: Known(*row)
            for row in connection.execute(_ONE_NAME.where(_names.site == site))
        }
        for names in lookalikes(known.keys() & read, known):
            one, other = sorted(known[name] for name in names)
            people = (one.person, other.person)
            if one.person != other.person and person in (None, *people):
                pairs[one, other] = people
    return [
        (Name(one.name, one.site), Name(other.name, other.site))
        for (one, other), people in sorted(pairs.items())
        if not _have_met(connection, *people)
    ]


def add_note(connection: Connection, player: Known, text: str) -> None:
    if not text.strip() or len(text) > LONGEST_NOTE:
        raise RailbirdError(f"a note has 1 to {LONGEST_NOTE:,} characters")
    row = (next_key(connection, schema.notes), player.key, time.time_ns() // 10**6, storable(text))
    connection.execute(insert(schema.notes).values(row))


def remove_note(connection: Connection, player: Known, number: int) -> None:
    if number not in [note.number for note in notes(connection, player)]:
        raise RailbirdError(f"{player.name!r} has no note {number}")
    connection.execute(delete(schema.notes).where(_notes.key == number))


def notes(connection: Connection, player: Known) -> list[Note]:
    own = select(_names.key).where(_names.person == player.person)
    query = select(_notes.key, _notes.time_ms, _notes.text).where(_notes.name.in_(own))
    return [
        Note(key, datetime.fromtimestamp(time_ms / 1000, UTC), text)
        for key, time_ms, text in connection.execute(query.order_by(_notes.key))
    ]


def _person_of(connection: Connection, name: Known) -> int:
    return int(connection.execute(select(_names.person).where(_names.key == name.key)).scalar_one())


def _have_met(connection: Connection, one: int, other: int) -> bool:
    theirs = schema.seats.alias()
    keys = [[known.key for known in names_of(connection, person)] for person in (one, other)]
    met = exists().where(
        _seats.name.in_(keys[0]), theirs.c.name.in_(keys[1]), theirs.c.hand == _seats.hand
    )
    return bool(connection.scalar(select(met)))
