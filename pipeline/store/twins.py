"""Decides which of some incoming hands are new, and which improve on stored ones."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

import msgspec
from sqlalchemy import Connection, select

from pipeline.poker.identity import merged, number_key, same_hand
from pipeline.poker.records import Hand, Status
from pipeline.store import schema
from pipeline.store.database import next_key
from pipeline.store.rows import Derived, derive
from pipeline.store.writer import in_parts

_hands = schema.hands.c
decode_hand = msgspec.json.Decoder(Hand).decode


class Outcome(Enum):
    STORED = auto()
    """New, or better than the partial record that it replaces."""
    DUPLICATE = auto()


class Plan:
    """What to remove and what to insert, so that the store holds each hand once."""

    def __init__(self, connection: Connection, incoming: Sequence[Derived]) -> None:
        self.removals: list[int] = []
        self.insertions: dict[int, Derived] = {}
        self._next_key = next_key(connection, schema.hands)
        self._hands: dict[int, Hand] = {}
        self._by_match: dict[int, list[int]] = defaultdict(list)
        self._by_number: dict[str | None, list[int]] = defaultdict(list)

        numbers = [number_key(derived.hand) for derived in incoming]
        self._load(connection, incoming, numbers)
        self.outcomes = [self._place(*pair) for pair in zip(incoming, numbers, strict=True)]

    def _load(
        self, connection: Connection, incoming: Sequence[Derived], numbers: list[int]
    ) -> None:
        """Many verified hands may share a number, so those are looked up by their play."""
        matches = {*numbers, *(derived.match_key for derived in incoming)}
        partial = {d.hand.hand_id for d in incoming if d.hand.status is Status.PARTIAL} - {None}
        query = select(_hands.key, _hands.match_key, schema.records.c.record).join(schema.records)
        for column, values in (_hands.match_key, matches), (_hands.hand_id, partial):
            for part in in_parts(list(values)):
                for key, match_key, record in connection.execute(query.where(column.in_(part))):
                    if key not in self._hands:
                        self._index(key, decode_hand(record), match_key)

    def _index(self, key: int, hand: Hand, match_key: int) -> None:
        self._hands[key] = hand
        self._by_match[match_key].append(key)
        if hand.hand_id is not None:
            self._by_number[hand.hand_id].append(key)

    def _place(self, derived: Derived, number: int) -> Outcome:
        hand = derived.hand
        candidates = {*self._by_match.get(derived.match_key, ()), *self._by_match.get(number, ())}
        if hand.status is Status.PARTIAL:
            candidates.update(self._by_number.get(hand.hand_id, ()))
        twins = [
            k for k in sorted(candidates) if k in self._hands and same_hand(hand, self._hands[k])
        ]
        outcome = Outcome.STORED
        if twins:
            verified = [key for key in twins if self._hands[key].status is Status.VERIFIED]
            twins = verified[:1] or twins
            bests = [merged(self._hands[key], hand) for key in twins]
            if any(best == self._hands[key] for key, best in zip(twins, bests, strict=True)):
                return Outcome.DUPLICATE
            if verified:
                derived, outcome = derive(bests[0]), Outcome.DUPLICATE
            for key in twins:
                del self._hands[key]
                if self.insertions.pop(key, None) is None:
                    self.removals.append(key)
        self.insertions[self._next_key] = derived
        self._index(self._next_key, derived.hand, derived.match_key)
        self._next_key += 1
        return outcome
