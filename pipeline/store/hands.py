"""The store: each hand once, whole or not at all."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, delete, func, insert, select

from glyphs.errors import RailbirdError
from pipeline.poker.identity import same_hand
from pipeline.poker.records import Hand, Status
from pipeline.store import queries, schema, studies, totals, writer
from pipeline.store.database import insert_rows, next_key, open_database, reading, where, writing
from pipeline.store.rows import Derived, decode_hand, derive
from pipeline.store.twins import Plan

EVIDENCE_BUDGET = 500_000_000
"""Bytes of kept frames; beyond it the oldest are dropped, though never their hands."""

_MOST_LAG = 30_000  # hands; catching up with them locks the store for a second or two
_MOST_NAMES_KEPT = 60_000

_hands, _evidence, _records = schema.hands.c, schema.evidence.c, schema.records.c


class HandStore:
    def __init__(
        self, place: Path | str, evidence_budget: int = EVIDENCE_BUDGET, migrate: bool = True
    ) -> None:
        self.engine = open_database(place, migrate)
        self.where = where(self.engine)
        self._evidence_budget = evidence_budget
        self._names: writer.NameKeys = {}
        with reading(self.engine) as connection:
            query = select(schema.meta.c.value).where(schema.meta.c.key == "store_id")
            self.id: str = connection.execute(query).scalar_one()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    def add(self, hand: Hand, evidence: bytes | None = None) -> bool:
        """Whether the hand is new, or better than the partial record that it replaces."""
        return self.add_derived([derive(hand)], evidence)[0]

    def add_all(self, hands: Iterable[Hand]) -> list[bool]:
        return self.add_derived([derive(hand) for hand in hands])

    def add_derived(
        self,
        incoming: Sequence[Derived],
        evidence: bytes | None = None,
        *,
        more_to_come: bool = False,
    ) -> list[bool]:
        """In one transaction. `evidence` is of the last hand."""
        with writing(self.engine) as connection:
            are_new, names = self._place(connection, incoming, evidence)
            if not more_to_come or totals.lag(connection) > _MOST_LAG:
                totals.catch_up(connection)
        if len(self._names) > _MOST_NAMES_KEPT:
            self._names = {}
        self._names.update(names)
        return are_new

    def catch_up(self) -> None:
        """Bring the totals up to date. They lag only during an import, or after a killed one."""
        with reading(self.engine) as connection:
            if not totals.lag(connection):
                return
        with writing(self.engine) as connection:
            totals.catch_up(connection)

    def evidence(self, hand: Hand) -> bytes | None:
        query = select(_evidence.data).join(schema.hands).where(_hands.id == hand.id)
        with reading(self.engine) as connection:
            data = connection.scalar(query)
        return None if data is None else bytes(data)

    def counts(self) -> dict[Status, int]:
        every = select(func.count()).select_from(schema.hands)
        with reading(self.engine) as connection:
            total = connection.execute(every).scalar_one()
            partial = connection.execute(every.where(~_hands.verified)).scalar_one()
        return {Status.VERIFIED: total - partial, Status.PARTIAL: partial}

    def supersede(self, old: Hand, new: Hand, evidence: bytes | None) -> Hand:
        """Put a hand that was judged again in the place of its record.

        Returns it as stored, which is merged with any other record of it.
        """
        with writing(self.engine) as connection:
            stored = connection.scalars(select(_hands.key).where(_hands.id == old.id)).all()
            if not stored:
                raise RailbirdError("this hand has changed meanwhile: open it again")
            writer.remove(connection, stored)
            self._place(connection, [derive(new)], evidence)
            totals.catch_up(connection)
            twins = queries.find(connection, new.id) or queries.find(connection, new.hand_id or "")
        return next((twin for twin in twins if same_hand(twin, new)), new)

    def corrected(self, limit: int, offset: int = 0) -> list[Hand]:
        """The verified hands that keep their frames for a correction's sake, the newest first."""
        query = select(_records.record).select_from(schema.evidence.join(schema.hands))
        query = query.join(schema.records, _records.hand == _hands.key).where(_hands.verified)
        query = queries.paged(query.order_by(_evidence.kept_us.desc()), limit, offset)
        with reading(self.engine) as connection:
            return [*map(decode_hand, connection.scalars(query))]

    def remove_tagged(self, tag: str) -> int:
        with writing(self.engine) as connection:
            tagged = select(schema.tags.c.hand).where(schema.tags.c.tag == tag)
            keys = connection.scalars(tagged).all()
            writer.remove(connection, keys)
        return len(keys)

    def last_keys(self) -> tuple[int, int]:
        """Of hands and of names, which count from 1."""
        with reading(self.engine) as connection:
            return next_key(connection, schema.hands) - 1, next_key(connection, schema.names) - 1

    def rederive(self, first_hand: int, last_hand: int) -> None:
        """Work out again, from their records, all that the store knows of some hands."""
        query = select(_records.hand, _records.record)
        query = query.where(_records.hand.between(first_hand, last_hand))
        with reading(self.engine) as connection:
            derived = {
                record: derive(decode_hand(record)) for _, record in connection.execute(query)
            }
        with writing(self.engine) as connection:
            hands = {
                key: derived.get(record) or derive(decode_hand(record))
                for key, record in connection.execute(query).all()
            }
            kept = connection.execute(
                select(schema.evidence).where(_evidence.hand.between(first_hand, last_hand))
            ).all()
            writer.remove(connection, list(hands))
            writer.insert(connection, hands, {})
            insert_rows(connection, schema.evidence, [tuple(row) for row in kept])

    def recount(self, first_name: int, last_name: int) -> None:
        with writing(self.engine) as connection:
            totals.recount(connection, first_name, last_name)

    def backlog(self) -> int:
        """Verified hands that have not been studied yet."""
        with reading(self.engine) as connection:
            return studies.backlog(connection)

    def forget_studies(self) -> None:
        with writing(self.engine) as connection:
            studies.start_over(connection)

    def _place(
        self, connection: Connection, incoming: Sequence[Derived], evidence: bytes | None
    ) -> tuple[list[bool], writer.NameKeys]:
        plan = Plan(connection, incoming)
        writer.remove(connection, plan.removals)
        names = writer.insert(connection, plan.insertions, self._names)
        if evidence and plan.are_new[-1]:
            self._keep(connection, max(plan.insertions), evidence)
        return plan.are_new, names

    def _keep(self, connection: Connection, key: int, data: bytes) -> None:
        row = {"hand": key, "kept_us": time.time_ns() // 1000, "size": len(data), "data": data}
        connection.execute(insert(schema.evidence), row)
        newest_first = (_evidence.hand == key).desc(), _evidence.kept_us.desc()
        running = func.sum(_evidence.size).over(order_by=newest_first, rows=(None, 0))
        sizes = select(_evidence.hand, running.label("total")).subquery()
        over = select(sizes.c.hand).where(sizes.c.total > self._evidence_budget)
        connection.execute(delete(schema.evidence).where(_evidence.hand.in_(over)))
