"""Sums over seats, and the running totals that spare most queries from working them out.

The totals cover the hands up to a mark. An import lets the mark fall behind, since one large step
costs half as much as many small ones; whoever reads the totals catches them up first.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    case,
    delete,
    func,
    literal_column,
    select,
    update,
)

from pipeline.analytics.stats import SHOWDOWN
from pipeline.store import schema
from pipeline.store.database import in_parts, next_key, upsert
from pipeline.store.packing import ONE_OF_EACH, PLACES, WORDS
from pipeline.store.read import ledgers

_seats, _totals = schema.seats.c, schema.totals.c
_IS_MARK = schema.meta.c.key == "totalled_up_to"
_KEYS = (_seats.name, _seats.game, _seats.position)
_WORKED_OUT: dict[str, ColumnElement[Any]] = {
    "hands": func.count(),
    "settled": func.count(_seats.net),
    "showdown_net": func.sum(case((_seats.reached == SHOWDOWN, _seats.net))),
    "net_bb_squared": func.sum(_seats.net_bb * _seats.net_bb),
}
_PLAIN_SUMS = {
    name: func.coalesce(_WORKED_OUT[name] if name in _WORKED_OUT else func.sum(_seats[name]), 0)
    for name in schema.WHOLE_COUNTERS + schema.REAL_COUNTERS
}


def summed(seats: Select[Any]) -> Select[Any]:
    """The columns that `seats` selects, each different set once, followed by all the counters.

    Seats with the same flags are summed first, so that the bits are taken apart far less often.
    """
    keys, flags = list(seats.selected_columns), [_seats[word] for word in WORDS]
    sums = [sum_.label(name) for name, sum_ in _PLAIN_SUMS.items()]
    alike = seats.add_columns(*flags, *sums).group_by(*keys, *flags).subquery()
    outer = list(alike.c)[: len(keys)]
    plain = [func.sum(alike.c[name]) for name in _PLAIN_SUMS]
    return select(*outer, *plain, *_flag_sums("hands * ")).group_by(*outer)


def lag(connection: Connection) -> int:
    """About how many hands the totals leave out."""
    return max(0, next_key(connection, schema.hands) - 1 - _mark(connection))


def catch_up(connection: Connection) -> None:
    mark, last = _mark(connection), next_key(connection, schema.hands) - 1
    if last > mark:
        connection.execute(update(schema.meta).where(_IS_MARK).values(value=str(last)))
        add(connection, _seats.hand > mark)
        ledgers.open_for_busy(connection, mark, last)


def add(connection: Connection, which: ColumnElement[bool], sign: int = 1) -> None:
    """Count some seats into the totals, or out of them, unless they are beyond the mark."""
    sums = [*_PLAIN_SUMS.values(), *_flag_sums("")]
    rows = select(*_KEYS, *(sums if sign > 0 else [-sum_ for sum_ in sums])).group_by(*_KEYS)
    which = which & (_seats.hand <= _mark(connection)) & _seats.verified
    rows = rows.where(which, _seats.name.is_not(None))
    connection.execute(upsert(connection, schema.totals).from_select(list(_totals), rows))
    ledgers.add(connection, which, sign)


def add_new(connection: Connection, hands: Sequence[int]) -> None:
    """For hands just inserted. Keys below the mark come again after a removal."""
    mark = _mark(connection)
    for keys in in_parts([key for key in hands if key <= mark]):
        add(connection, _seats.hand.in_(keys))


def subtract(connection: Connection, hands: Sequence[int]) -> None:
    add(connection, _seats.hand.in_(hands), -1)
    names = select(_seats.name).where(_seats.hand.in_(hands))
    connection.execute(delete(schema.totals).where(_totals.name.in_(names), _totals.hands == 0))


def recount(connection: Connection, first_name: int, last_name: int) -> None:
    connection.execute(delete(schema.totals).where(_totals.name.between(first_name, last_name)))
    ledgers.clear(connection, first_name, last_name)
    add(connection, _seats.name.between(first_name, last_name))


def _mark(connection: Connection) -> int:
    return int(connection.execute(select(schema.meta.c.value).where(_IS_MARK)).scalar_one())


def _flag_sums(times: str) -> list[ColumnElement[Any]]:
    return [
        literal_column(f"sum({times}(({word} >> {place}) & {ONE_OF_EACH}))")
        for word, place in PLACES.values()
    ]
