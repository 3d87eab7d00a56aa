"""The store: each hand once, and what is known of its players."""

import time
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from sqlalchemy import Connection, Select, delete, func, insert, select

from pipeline.analytics.stats import DECIMALS, Tally, tally, units
from pipeline.poker.identity import same_hand
from pipeline.poker.money import to_decimal
from pipeline.poker.ranks import rank_hand
from pipeline.poker.records import Hand, Status, to_json
from pipeline.store import schema
from pipeline.store.database import open_database, reading, writing

EVIDENCE_BUDGET = 500_000_000
"""Bytes of kept frames; beyond it the oldest are dropped, though never their hands."""

_hands, _players, _evidence = schema.hands.c, schema.hand_players.c, schema.evidence.c
_decoder = msgspec.json.Decoder(Hand)


class PlayerStats(NamedTuple):
    name: str
    site: str
    currency: str
    hands: int
    net: Decimal
    stats: dict[str, tuple[int, int]]


class Store:
    def __init__(self, path: Path, evidence_budget: int = EVIDENCE_BUDGET) -> None:
        self.path = path
        self._engine = open_database(path)
        self._evidence_budget = evidence_budget
        with reading(self._engine) as connection:
            query = select(schema.meta.c.value).where(schema.meta.c.key == "store_id")
            self.id: str = connection.execute(query).scalar_one()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    def add(self, hand: Hand, evidence: bytes | None = None) -> bool:
        """Store a hand unless it is there already. A better record replaces a partial one."""
        with writing(self._engine) as connection:
            same = _hands.id == hand.id
            if hand.hand_id is not None:
                same |= (_hands.hand_id == hand.hand_id) & (_hands.site == hand.site)
            stored = map(_decoder.decode, connection.scalars(select(_hands.record).where(same)))
            twins = [twin for twin in stored if same_hand(hand, twin)]
            if any(twin.id == hand.id or _worth(twin) >= _worth(hand) for twin in twins):
                return False
            connection.execute(delete(schema.hands).where(_hands.id.in_([t.id for t in twins])))
            _insert(connection, hand)
            if evidence:
                self._keep(connection, hand, evidence)
        return True

    def hands(self, status: Status | None = None) -> Iterator[Hand]:
        """In the order of play."""
        query = select(_hands.record)
        return self._load(query.where(_hands.status == status) if status else query)

    def find(self, reference: str) -> list[Hand]:
        """By the client's number, or else by the first characters of Railbird's id."""
        query = select(_hands.record)
        return list(self._load(query.where(_hands.hand_id == reference))) or list(
            self._load(query.where(_hands.id.startswith(reference, autoescape=True)).limit(100))
        )

    def evidence(self, hand: Hand) -> bytes | None:
        with reading(self._engine) as connection:
            data = connection.scalar(select(_evidence.data).where(_evidence.hand == hand.id))
        return None if data is None else bytes(data)

    def counts(self) -> dict[Status, int]:
        query = select(_hands.status, func.count()).group_by(_hands.status)
        with reading(self._engine) as connection:
            found = {status: count for status, count in connection.execute(query)}  # noqa: C416
        return {status: found.get(status, 0) for status in Status}

    def players(self, tag: str | None = None) -> list[PlayerStats]:
        """Over verified hands, most hands first."""
        player = (_players.name, _players.site, _players.currency)
        sums = [func.sum(_players[name]) for name in ("net", *Tally._fields)]
        query = select(*player, func.count(), *sums).group_by(*player)
        if tag:
            query = query.where(_players.hand.in_(_tagged(tag)))
        with reading(self._engine) as connection:
            rows = connection.execute(query.order_by(func.count().desc(), *player)).all()
        return [
            PlayerStats(name, site, currency, hands, _plain(net), Tally(*counts).stats())
            for name, site, currency, hands, net, *counts in rows
        ]

    def remove_tagged(self, tag: str) -> int:
        with writing(self._engine) as connection:
            query = delete(schema.hands).where(_hands.id.in_(_tagged(tag)))
            return connection.execute(query).rowcount

    def _load(self, query: Select[str]) -> Iterator[Hand]:
        with reading(self._engine) as connection:
            ordered = query.order_by(_hands.time_ms, _hands.id)
            yield from map(_decoder.decode, connection.scalars(ordered))

    def _keep(self, connection: Connection, hand: Hand, data: bytes) -> None:
        row = {"hand": hand.id, "kept_us": time.time_ns() // 1000, "size": len(data), "data": data}
        connection.execute(insert(schema.evidence), row)
        newest_first = (_evidence.hand == hand.id).desc(), _evidence.kept_us.desc()
        running = func.sum(_evidence.size).over(order_by=newest_first, rows=(None, 0))
        totals = select(_evidence.hand, running.label("total")).subquery()
        over = select(totals.c.hand).where(totals.c.total > self._evidence_budget)
        connection.execute(delete(schema.evidence).where(_evidence.hand.in_(over)))


def _worth(hand: Hand) -> tuple[bool, int, int]:
    known = sum(fact is not None for s in hand.seats for fact in (s.name, s.stack, s.cards))
    return hand.status is Status.VERIFIED, len(hand.actions), known


def _insert(connection: Connection, hand: Hand) -> None:
    connection.execute(
        insert(schema.hands),
        {
            "id": hand.id,
            "site": hand.site,
            "hand_id": hand.hand_id,
            "status": hand.status,
            "time_ms": round(hand.time.timestamp() * 1000),
            "record": to_json(hand).decode(),
        },
    )
    if hand.tags:
        connection.execute(
            insert(schema.hand_tags), [{"hand": hand.id, "tag": t} for t in hand.tags]
        )
    if hand.status is Status.VERIFIED and (rows := list(_player_rows(hand))):
        connection.execute(insert(schema.hand_players), rows)


def _player_rows(hand: Hand) -> Iterator[dict[str, object]]:
    tallies = tally(hand)
    rankings = {shown.seat: rank_hand(shown.cards + hand.board) for shown in hand.shown}
    for seat in hand.seats:
        if seat.name is not None:
            ranking = rankings.get(seat.seat)
            yield tallies[seat.seat]._asdict() | {
                "hand": hand.id,
                "seat": seat.seat,
                "site": hand.site,
                "name": seat.name,
                "currency": hand.currency,
                "net": units(seat.net),
                "shown_rank": ranking and ranking.rank,
                "shown_category": ranking and ranking.category,
            }


def _tagged(tag: str) -> Select[str]:
    return select(schema.hand_tags.c.hand).where(schema.hand_tags.c.tag == tag)


def _plain(total: int) -> Decimal:
    """Without trailing zeros, and without an exponent."""
    return Decimal(f"{to_decimal(total, DECIMALS).normalize():f}")
