"""Hands that cannot be stored. Each is kept here whole, so that it holds up no other."""

import sqlite3
import time
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from sqlalchemy import Connection, delete, exists, func, insert, select
from sqlalchemy.exc import StatementError

from pipeline.poker.identity import key_of
from pipeline.store import schema
from pipeline.store.database import StoreError, next_key
from pipeline.store.text import storable

_aside = schema.set_aside.c
_LONGEST_CAUSE = 300
_BAD_VALUE, _BROKEN_CONSTRAINT, _PAST_A_LIMIT = "22", "23", "54"  # PostgreSQL's classes of error


class SetAside(msgspec.Struct, frozen=True):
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
    cause: BaseException = error
    if isinstance(error, StoreError):
        wrapped = error.__cause__ or error
        cause = (wrapped.orig if isinstance(wrapped, StatementError) else None) or wrapped
        if not (
            isinstance(cause, sqlite3.IntegrityError | sqlite3.DataError)
            or str(cause) == "integer overflow"
            or str(getattr(cause, "sqlstate", ""))[:2]
            in (_BAD_VALUE, _BROKEN_CONSTRAINT, _PAST_A_LIMIT)
        ):
            return None
    elif isinstance(error, MemoryError | OSError):
        return None
    return str(cause).partition("\n")[0] or type(cause).__name__


def put(connection: Connection, record: str, cause: str, evidence: bytes | None) -> None:
    """Once, however often it comes."""
    record = storable(record)
    digest = key_of(record)
    if not connection.scalar(select(exists().where(_aside.digest == digest))):
        number, now = next_key(connection, schema.set_aside), time.time_ns() // 10**6
        row = (number, digest, now, storable(cause[:_LONGEST_CAUSE]), record, evidence)
        connection.execute(insert(schema.set_aside).values(row))


def count(connection: Connection) -> int:
    return int(connection.execute(select(func.count()).select_from(schema.set_aside)).scalar_one())


def listed(connection: Connection, limit: int | None, offset: int) -> list[SetAside]:
    query = select(_aside.key, _aside.time_ms, _aside.cause, _aside.record)
    query = query.order_by(_aside.key.desc()).limit(limit).offset(offset)
    found = []
    for number, time_ms, cause, record in connection.execute(query):
        heading, when = _Heading(), datetime.fromtimestamp(time_ms / 1000, UTC)
        with suppress(msgspec.DecodeError, RecursionError):
            heading = msgspec.json.decode(record, type=_Heading)
        found.append(SetAside(number, when, heading.table, heading.hand_id, cause, record))
    return found


def evidence_of(connection: Connection, number: int) -> bytes | None:
    data = connection.scalar(select(_aside.evidence).where(_aside.key == number))
    return None if data is None else bytes(data)


def remove(connection: Connection, number: int) -> bool:
    return bool(connection.execute(delete(schema.set_aside).where(_aside.key == number)).rowcount)
