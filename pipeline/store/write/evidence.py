"""The frames that are kept of partial and of corrected hands, within a budget."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select

from pipeline.store import schema
from pipeline.store.database import in_parts, insert_rows
from pipeline.store.rows import Row

_kept, _hands = schema.evidence.c, schema.hands.c
# A verified hand has frames only if it was corrected, or took a corrected record's place.
_IS_CORRECTED = _hands.verified | _kept.hand.in_(select(schema.corrected.c.hand))


def keep(connection: Connection, key: int, data: bytes, budget: int) -> None:
    """The oldest give way, but those of corrected hands last: undoing a correction needs them."""
    row = {"hand": key, "kept_us": time.time_ns() // 1000, "size": len(data), "data": data}
    connection.execute(delete(schema.evidence).where(_kept.hand == key))
    connection.execute(insert(schema.evidence), row)
    dearest_first = _IS_CORRECTED.desc(), (_kept.hand == key).desc(), _kept.kept_us.desc()
    running = func.sum(_kept.size).over(order_by=dearest_first, rows=(None, 0))
    sizes = select(_kept.hand, running.label("total")).join(schema.hands).subquery()
    over = select(sizes.c.hand).where(sizes.c.total > budget)
    connection.execute(delete(schema.evidence).where(_kept.hand.in_(over)))


def rows(connection: Connection, keys: Sequence[int], *, only_corrected: bool = False) -> list[Row]:
    """To be put back after their hands have been written again."""
    query = select(schema.evidence).join(schema.hands)
    query = query.where(_IS_CORRECTED) if only_corrected else query
    parts = (connection.execute(query.where(_kept.hand.in_(part))) for part in in_parts(keys))
    return [tuple(row) for part in parts for row in part]


def put_back(connection: Connection, kept: Sequence[Row], successors: dict[int, int]) -> None:
    moved = {}
    for key, *rest in kept:
        place = key
        while place in successors:
            place = successors[place]
        moved[place] = (place, *rest)
    insert_rows(connection, schema.evidence, list(moved.values()))
