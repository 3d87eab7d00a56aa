"""Hands that cannot be stored. Each is kept here whole, so that it holds up no other."""

from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from sqlalchemy import Connection, exists, insert, select
from sqlalchemy.exc import SQLAlchemyError, StatementError

from pipeline.poker.dedupe.identity import key_of
from pipeline.store import schema
from pipeline.store.database import StoreError, next_key, now_ms
from pipeline.store.text import storable

_aside = schema.set_aside.c
_LONGEST_CAUSE = 300
_OF_THE_DATA = ("DataError", "IntegrityError")  # every driver has these classes
_PAST_A_LIMIT = "54"  # PostgreSQL's class of error for a value that is too long to index


class SetAsideHand(msgspec.Struct, frozen=True):
    number: int
    time: datetime
    table: str | None
    hand_id: str | None
    cause: str
    record: str


class _Heading(msgspec.Struct):
    table: str | None = None
    hand_id: str | None = None


def fault_in_hand(error: Exception) -> str | None:
    """The cause, if it lies in what was being written. None for trouble with the database."""
    cause: BaseException = (error.__cause__ or error) if isinstance(error, StoreError) else error
    cause = (cause.orig or cause) if isinstance(cause, StatementError) else cause
    if isinstance(error, StoreError):
        if not (
            any(kind.__name__ in _OF_THE_DATA for kind in type(cause).__mro__)
            or str(getattr(cause, "sqlstate", "")).startswith(_PAST_A_LIMIT)
            or str(cause) == "integer overflow"
        ):
            return None
    elif isinstance(cause, MemoryError | OSError | SQLAlchemyError):
        return None
    return str(cause).partition("\n")[0] or type(cause).__name__


def put(connection: Connection, record: str, cause: str, evidence: bytes | None) -> None:
    """Once, however often it comes."""
    record = storable(record)
    digest = key_of(record)
    if not connection.scalar(select(exists().where(_aside.digest == digest))):
        number, now = next_key(connection, schema.set_aside), now_ms()
        row = (number, digest, now, storable(cause[:_LONGEST_CAUSE]), record, evidence)
        connection.execute(insert(schema.set_aside).values(row))


def listed(connection: Connection, limit: int | None, offset: int) -> list[SetAsideHand]:
    query = select(_aside.key, _aside.time_ms, _aside.cause, _aside.record)
    query = query.order_by(_aside.key.desc()).limit(limit).offset(offset)
    found = []
    for number, time_ms, cause, record in connection.execute(query):
        heading, when = _Heading(), datetime.fromtimestamp(time_ms / 1000, UTC)
        with suppress(msgspec.DecodeError, RecursionError):
            heading = msgspec.json.decode(record, type=_Heading)
        found.append(SetAsideHand(number, when, heading.table, heading.hand_id, cause, record))
    return found
