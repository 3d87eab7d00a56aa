"""Aliases and notes: what a person knows of the players."""

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from glyphs.errors import RailbirdError
from pipeline.store import schema
from pipeline.store.database import next_key, now_ms
from pipeline.store.read.people import Known, have_met, names_of, notes, select_names
from pipeline.store.text import storable

LONGEST_NOTE = 10_000

_names, _notes = schema.names.c, schema.notes.c


def join(connection: Connection, main: Known, alias: Known) -> None:
    if main.person != alias.person and have_met(connection, main.person, alias.person):
        raise RailbirdError(
            f"{main.name!r} and {alias.name!r} have shared a hand, so they are two players"
        )
    _assign(connection, _names.person == alias.person, main.person)


def split(connection: Connection, alias: Known) -> None:
    others = [known.key for known in names_of(connection, alias.person) if known.key != alias.key]
    if not others:
        raise RailbirdError(f"{alias.name!r} is joined to no other name")
    _assign(connection, _names.key.in_(others), others[0])
    _assign(connection, _names.key == alias.key, alias.key)


def hand_over(connection: Connection, site: str, misspelt: str, right: str) -> None:
    """A misspelt name that is left with no hands passes on its notes and aliases."""
    both = select_names(connection, _names.site == site, _names.name.in_([misspelt, right]))
    if len(both) < 2:
        return
    old, new = sorted(both, key=lambda known: known.name == right)
    if connection.scalar(select(exists().where(schema.seats.c.name == old.key))):
        return
    connection.execute(update(schema.notes).where(_notes.name == old.key).values(name=new.key))
    if others := [one for one in names_of(connection, old.person) if one.key != old.key]:
        split(connection, old)
        rest, person = others[0].key, select_names(connection, _names.key == new.key)[0].person
        if rest != person and not have_met(connection, rest, person):
            main, alias = (person, rest) if old.key == old.person else (rest, person)
            _assign(connection, _names.person == alias, main)


def add_note(connection: Connection, player: Known, text: str) -> None:
    if not text.strip() or len(text) > LONGEST_NOTE:
        raise RailbirdError(f"a note has 1 to {LONGEST_NOTE:,} characters")
    row = (next_key(connection, schema.notes), player.key, now_ms(), storable(text))
    connection.execute(insert(schema.notes).values(row))


def remove_note(connection: Connection, player: Known, number: int) -> None:
    if number not in [note.number for note in notes(connection, player)]:
        raise RailbirdError(f"{player.name!r} has no note {number}")
    connection.execute(delete(schema.notes).where(_notes.key == number))


def _assign(connection: Connection, names: ColumnElement[bool], person: int) -> None:
    connection.execute(update(schema.names).where(names).values(person=person))
