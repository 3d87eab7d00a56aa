"""A player's winnings over time, and the cards that they have shown.

Most players have few enough hands to read one by one. A busy name gets ledgers, which the running
totals keep up to date.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    Integer,
    case,
    cast,
    delete,
    func,
    literal,
    literal_column,
    select,
)

from pipeline.analytics.results import Standing
from pipeline.analytics.stats import SHOWDOWN
from pipeline.poker.cards import RANKS
from pipeline.poker.money import amount
from pipeline.store import schema
from pipeline.store.database import insert_rows, upsert
from pipeline.store.text import is_called

BUSY_HANDS = 5000
_HOUR_MS = 3_600_000
_NO_TIME = -1
_POINTS = 240

_seats, _ledger, _holdings = schema.seats.c, schema.ledger.c, schema.holdings.c
_BUSY = select(schema.busy_names.c.name)
# Adding zero keeps SQLite from reading all of a name's seats to find a few hands.
_NAME = _seats.name + literal_column("0", Integer)
_RESULTS: tuple[ColumnElement[Any], ...] = (
    func.coalesce(_seats.net, 0),
    func.coalesce(_seats.adjusted, _seats.net, 0),
    case((_seats.reached == SHOWDOWN, func.coalesce(_seats.net, 0)), else_=0),
)


def add(connection: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Count the busy names' seats among these into their ledgers, or out of them."""
    if names := connection.scalars(_BUSY).all():
        _add(connection, which & _NAME.in_(names), sign)


def open_for_busy(connection: Connection, after: int, mark: int) -> None:
    """Begin ledgers for those who are often in the hands after a key, and have grown busy."""
    often = select(_NAME).where(_seats.hand > after, _seats.verified)
    often = often.group_by(_NAME).having(100 * func.count() >= mark - after)
    totals = schema.totals.c
    busy = select(totals.name).where(totals.name.in_(often), totals.name.not_in(_BUSY))
    busy = busy.group_by(totals.name).having(func.sum(totals.hands) >= BUSY_HANDS)
    if names := connection.scalars(busy).all():
        insert_rows(connection, schema.busy_names, [(name,) for name in names])
        _add(connection, _seats.name.in_(names) & _seats.verified & (_seats.hand <= mark), 1)


def clear(connection: Connection, first_name: int, last_name: int) -> None:
    for table in (schema.ledger, schema.holdings):
        connection.execute(delete(table).where(table.c.name.between(first_name, last_name)))


def standings(connection: Connection, names: Sequence[int], currency: str) -> list[Standing]:
    """The running result in one currency, at up to 240 points in the order of play."""
    busy, quiet = _split(connection, names)
    games = select(schema.games.c.key).where(is_called(schema.games.c.currency, currency))
    time_ms = func.coalesce(_seats.time_ms, _NO_TIME)
    by_hand = select(time_ms, literal(1), *_RESULTS).order_by(_seats.hand)
    by_hand = by_hand.where(_seats.name.in_(quiet), _seats.verified, _seats.game.in_(games))
    sums = (func.sum(_ledger[name]) for name in ("hands", "net", "adjusted", "showdown_net"))
    by_hour = select(cast(_ledger.hour, BigInteger) * _HOUR_MS, *sums).group_by(_ledger.hour)
    by_hour = by_hour.where(_ledger.name.in_(busy), _ledger.game.in_(games), _ledger.hands > 0)
    rows = sorted([*_rows(connection, by_hand), *_rows(connection, by_hour)], key=lambda r: r[0])
    if not rows:
        return []
    times, *columns = zip(*rows, strict=True)
    hands, *results = (list(accumulate(column)) for column in columns)
    steps = [count * _POINTS // hands[-1] for count in (0, *hands)]
    return [
        Standing(hands[at], _moment(times[at]), *(amount(r[at]) for r in results))
        for at, (before, after) in enumerate(pairwise(steps))
        if after > before
    ]


def classes_shown(connection: Connection, names: Sequence[int]) -> dict[str, int]:
    """How often each of the 169 classes of hand, such as `AKs`, was shown at a showdown."""
    busy, quiet = _split(connection, names)
    kept = select(_holdings.cards, _holdings.times).where(_holdings.name.in_(busy))
    counted = select(_seats.cards, func.count()).group_by(_seats.cards)
    counted = counted.where(_seats.name.in_(quiet), _seats.verified, _seats.category.is_not(None))
    found: Counter[str] = Counter()
    for (high, suit, low, other), times in (
        *connection.execute(kept),
        *connection.execute(counted),
    ):
        found[high + low + ("" if high == low else "s" if suit == other else "o")] += int(times)
    return dict(sorted((+found).items(), key=lambda pair: [*map(RANKS.find, pair[0])]))


def _add(connection: Connection, which: ColumnElement[bool], sign: int) -> None:
    hour = func.coalesce(_seats.time_ms // _HOUR_MS, _NO_TIME).label("hour")
    sums = [sign * func.count(), *(sign * func.sum(result) for result in _RESULTS)]
    results = select(_seats.name, _seats.game, hour, *sums).where(which)
    results = results.group_by(_seats.name, _seats.game, hour)
    cards = select(_seats.name, _seats.cards, sign * func.count())
    cards = cards.where(which, _seats.category.is_not(None)).group_by(_seats.name, _seats.cards)
    for table, rows in (schema.ledger, results), (schema.holdings, cards):
        connection.execute(upsert(connection, table).from_select(list(table.c), rows))


def _moment(time_ms: int) -> datetime | None:
    return datetime.fromtimestamp(time_ms // 1000, UTC) if time_ms > 0 else None


def _split(connection: Connection, names: Sequence[int]) -> tuple[list[int], list[int]]:
    busy = list(connection.scalars(_BUSY.where(schema.busy_names.c.name.in_(names))))
    return busy, [name for name in names if name not in busy]


def _rows(connection: Connection, query: Executable) -> list[tuple[int, ...]]:
    return [tuple(map(int, row)) for row in connection.execute(query)]
