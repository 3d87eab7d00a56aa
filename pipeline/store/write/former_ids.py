"""Follows a partial hand whose id gave way to that of a corrected or better record."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, delete, insert, select, update

from pipeline.poker.records import Status
from pipeline.store import schema
from pipeline.store.database import in_parts
from pipeline.store.text import storable

_former, _hands = schema.former_ids.c, schema.hands.c


def note(connection: Connection, changes: Iterable[tuple[str, str]]) -> None:
    for old, new in changes:
        if old != new:
            connection.execute(delete(schema.former_ids).where(_former.id.in_([old, new])))
            earlier = update(schema.former_ids).where(_former.current_id == old)
            connection.execute(earlier.values(current_id=new))
            connection.execute(insert(schema.former_ids).values(id=old, current_id=new))


def statuses(connection: Connection, ids: Sequence[str]) -> dict[str, Status]:
    moved = select(_former.id, _hands.verified).join_from(
        schema.former_ids, schema.hands, _former.current_id == _hands.id
    )
    found = {}
    for part in in_parts([*map(storable, ids)]):
        own = select(_hands.id, _hands.verified).where(_hands.id.in_(part))
        for query in (moved.where(_former.id.in_(part)), own):
            for hand, verified in connection.execute(query):
                found[hand] = Status.VERIFIED if verified else Status.PARTIAL
    return found
