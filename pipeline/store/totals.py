"""Sums over seats, and the running totals that spare most queries from working them out."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, literal_column, select

from pipeline.analytics.flags import Flag
from pipeline.analytics.stats import SHOWDOWN
from pipeline.store import schema
from pipeline.store.database import upsert

_seats, _totals = schema.seats.c, schema.totals.c
_KEYS = (_seats.name, _seats.game, _seats.position)


def summed(seats: Select[Any], sign: int = 1) -> Select[Any]:
    """The columns that `seats` selects, each different set once, followed by all the counters.

    Seats with the same flags are summed first, so that the bits are taken apart far less often.
    """
    keys = list(seats.selected_columns)
    sums: dict[str, ColumnElement[Any]] = {
        "hands": func.count(),
        "settled": func.count(_seats.net),
        "unadjusted": func.count(_seats.net) - func.count(_seats.adjusted),
        "showdown_net": func.sum(case((_seats.reached == SHOWDOWN, _seats.net))),
        "net_bb_squared": func.sum(_seats.net_bb * _seats.net_bb),
    }
    plain = schema.WHOLE_COUNTERS + schema.REAL_COUNTERS
    sums = {name: sums[name] if name in sums else func.sum(_seats[name]) for name in plain}
    alike = (
        seats.add_columns(_seats.did, _seats.could, *(sum_.label(n) for n, sum_ in sums.items()))
        .group_by(*keys, _seats.did, _seats.could)
        .subquery()
    )
    counters = [f"coalesce(sum({name}), 0)" for name in plain] + [
        f"sum(hands * (({bits} >> {place}) & 1))"
        for place in range(len(Flag))
        for bits in ("did", "could")
    ]
    outer = list(alike.c)[: len(keys)]
    signed: list[ColumnElement[Any]] = [literal_column("-" * (sign < 0) + c) for c in counters]
    return select(*outer, *signed).group_by(*outer)


def add(connection: Connection, which: ColumnElement[bool], sign: int = 1) -> None:
    """Count some seats into the totals, or out of them."""
    seats = select(*_KEYS).where(which, _seats.verified, _seats.name.is_not(None))
    connection.execute(
        upsert(connection, schema.totals).from_select(list(_totals), summed(seats, sign))
    )


def subtract(connection: Connection, hands: Sequence[int]) -> None:
    add(connection, _seats.hand.in_(hands), -1)
    names = select(_seats.name).where(_seats.hand.in_(hands))
    connection.execute(delete(schema.totals).where(_totals.name.in_(names), _totals.hands == 0))


def recount(connection: Connection, first_name: int, last_name: int) -> None:
    connection.execute(delete(schema.totals).where(_totals.name.between(first_name, last_name)))
    add(connection, _seats.name.between(first_name, last_name))
