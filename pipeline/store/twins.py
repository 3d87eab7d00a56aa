"""Decides which of some incoming hands are new, and which improve on stored ones."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from pipeline.poker.identity import merged, same_hand
from pipeline.poker.records import Status
from pipeline.store import schema
from pipeline.store.database import in_parts, next_key
from pipeline.store.rows import Derived, decode_hand, derive

_hands = schema.hands.c


class Plan:
    """What to remove and what to insert, so that the store holds each hand once."""

    def __init__(self, connection: Connection, incoming: Sequence[Derived]) -> None:
        self.removals: list[int] = []
        self.insertions: dict[int, Derived] = {}
        self._next_key = next_key(connection, schema.hands)
        self._records: dict[int, str] = {}
        self._by_match: dict[int, list[int]] = defaultdict(list)
        self._by_number: dict[str | None, list[int]] = defaultdict(list)
        self._load(connection, incoming)
        self.are_new = [self._place(derived) for derived in incoming]
        """A hand that is better than the partial record it replaces counts as new."""

    def _load(self, connection: Connection, incoming: Sequence[Derived]) -> None:
        """Many verified hands may share a number, so those are looked up by their play."""
        matches = {key for d in incoming for key in (d.match_key, d.number_key)}
        partial = {d.hand_id for d in incoming if not d.verified} - {None}
        query = select(_hands.key, _hands.match_key, _hands.hand_id, schema.records.c.record)
        for column, values in (_hands.match_key, matches), (_hands.hand_id, partial):
            for part in in_parts(list(values)):
                for row in connection.execute(query.join(schema.records).where(column.in_(part))):
                    self._index(*row)

    def _index(self, key: int, match_key: int, hand_id: str | None, record: str) -> None:
        self._records[key] = record
        self._by_match[match_key].append(key)
        if hand_id is not None:
            self._by_number[hand_id].append(key)

    def _place(self, new: Derived) -> bool:
        keys = {*self._by_match.get(new.match_key, ()), *self._by_match.get(new.number_key, ())}
        if not new.verified:
            keys.update(self._by_number.get(new.hand_id, ()))
        records = {key: self._records[key] for key in sorted(keys) if key in self._records}
        if new.record in records.values():
            return False
        is_new = True
        if records:
            hand = new.hand
            twins = {k: h for k, text in records.items() if same_hand(hand, h := decode_hand(text))}
            if verified := [key for key, twin in twins.items() if twin.status is Status.VERIFIED]:
                twins, is_new = {verified[0]: twins[verified[0]]}, False
            bests = {key: merged(twin, hand) for key, twin in twins.items()}
            if any(bests[key] == twin for key, twin in twins.items()):
                return False
            if verified:
                new = derive(bests[verified[0]])
            for key in twins:
                del self._records[key]
                if self.insertions.pop(key, None) is None:
                    self.removals.append(key)
        self.insertions[self._next_key] = new
        self._index(self._next_key, new.match_key, new.hand_id, new.record)
        self._next_key += 1
        return is_new
