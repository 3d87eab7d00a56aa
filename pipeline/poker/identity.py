"""When two records are one hand, and the best record that can be made of both."""

from collections.abc import Iterator
from datetime import timedelta
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from pipeline.poker.betting import POSTS
from pipeline.poker.positions import order_of
from pipeline.poker.records import UNKNOWN, Hand, Seat, Source, Status

_Pairs = list[tuple[Seat, Seat]]
_LONGEST_HAND = timedelta(minutes=10)


def named(hand: Hand) -> Hand:
    """With an `id` that is the same whenever and wherever the hand is read."""
    seats = [(seat.seat, seat.name, seat.stack, seat.cards) for seat in hand.seats]
    moves = [(action.seat, action.kind, action.chips) for action in hand.actions]
    return replace(
        hand, id=_digest(hand.site, hand.hand_id, hand.status, seats, moves, hand.board).hex()
    )


def play_key(hand: Hand) -> int:
    """Equal for two verified records of one hand, however their seats are numbered."""
    stacks = sorted([seat.stack or 0 for seat in hand.seats])
    moves = [(action.kind, action.chips) for action in hand.actions if action.kind not in POSTS]
    return _as_key(_digest(hand.site, hand.hand_id, stacks, moves, hand.board))


def number_key(hand: Hand) -> int:
    """Equal for any two records of one hand."""
    return _as_key(_digest(hand.site, hand.hand_id) if hand.hand_id else _digest(hand.id))


def same_hand(one: Hand, other: Hand) -> bool:
    """Whether site, number and players are equal, and nothing known of both differs.

    Cards and play count too: every run of a client deals its first hand to the same players with
    the same stacks under the same number.
    """
    if one.id == other.id or _matched_seats(one, other) is not None:
        return True
    return _is_glimpse_of(one, other) or _is_glimpse_of(other, one)


def merged(stored: Hand, new: Hand) -> Hand:
    """The fuller of two records of one hand, with what only the other knows filled in."""
    best, other = (new, stored) if _worth(new) > _worth(stored) else (stored, new)
    if other.status is Status.PARTIAL or not (pairs := _matched_seats(best, other)):
        return best
    seats = [replace(a, name=_fuller(a.name, b.name), cards=a.cards or b.cards) for a, b in pairs]
    cards = [card for seat in seats for card in seat.cards or ()]
    if len(set(cards)) < len(cards):
        return best
    actions = [
        replace(a, seconds=b.seconds) if a.seconds is None else a
        for a, b in zip(best.actions, other.actions, strict=True)
    ]
    return replace(
        best,
        id=stored.id,
        seats=tuple(sorted(seats, key=lambda seat: seat.seat)),
        actions=tuple(actions),
        time=best.time or other.time,
        ended=best.ended or other.ended,
    )


def _is_glimpse_of(glimpse: Hand, hand: Hand) -> bool:
    """An agent that stops as a hand begins has read little but its number."""
    if glimpse.seats or glimpse.board or not (glimpse.hand_id and glimpse.time and hand.time):
        return False
    here, there = ((h.site, h.table, h.hand_id) for h in (glimpse, hand))
    return here == there and abs(glimpse.time - hand.time) < _LONGEST_HAND


def _matched_seats(one: Hand, other: Hand) -> _Pairs | None:
    if (one.site, one.hand_id) != (other.site, other.hand_id):
        return None
    if one.hand_id is None and (
        not _at_one_moment(one, other) or Status.PARTIAL in (one.status, other.status)
    ):
        return None
    return next((pairs for pairs in _seatings(one, other) if _agree(one, other, pairs)), None)


def _at_one_moment(one: Hand, other: Hand) -> bool:
    if one.recording and other.recording and one.recording.id == other.recording.id:
        return one.recording.start == other.recording.start
    return one.time == other.time


def _seatings(one: Hand, other: Hand) -> Iterator[_Pairs]:
    """A screen and a history may number the seats differently."""
    seats, others = {s.seat: s for s in one.seats}, {s.seat: s for s in other.seats}
    if one.status is other.status is Status.VERIFIED:
        if len(seats) == len(others) and len(one.actions) == len(other.actions):
            orders = zip(order_of(one), order_of(other), strict=True)
            yield [(seats[a], others[b]) for a, b in orders]
        return
    yield [(seats[number], others[number]) for number in seats.keys() & others.keys()]
    by_name = {seat.name: seat for seat in other.seats if seat.name}
    yield [(seat, by_name[seat.name]) for seat in one.seats if seat.name in by_name]


def _agree(one: Hand, other: Hand, pairs: _Pairs) -> bool:
    if not pairs or any(
        hand.status is Status.VERIFIED and len(pairs) < len(rival.seats)
        for hand, rival in ((one, other), (other, one))
    ):
        return False
    facts: list[tuple[object, object]] = [*zip(one.board, other.board, strict=False)]
    for a, b in pairs:
        if a.name and b.name and _fuller(a.name, b.name) != _fuller(b.name, a.name):
            return False
        facts += [(a.stack, b.stack), (a.cards and set(a.cards), b.cards and set(b.cards))]
    renumbered = {a.seat: b.seat for a, b in pairs}
    for x, y in zip(one.actions, other.actions, strict=False):
        facts += [(renumbered.get(x.seat), y.seat), ((x.kind, x.chips), (y.kind, y.chips))]
    return all(a is None or b is None or a == b for a, b in facts)


def _fuller(name: str | None, other: str | None) -> str | None:
    """A client cuts a long name off with an ellipsis."""
    if name and other and name.endswith("…") and other.startswith(name[:-1]):
        return other
    return name or other


def _worth(hand: Hand) -> tuple[int, ...]:
    facts = sum(fact is not None for s in hand.seats for fact in (s.name, s.stack, s.cards))
    verified = hand.status is Status.VERIFIED
    return (
        verified,
        len(hand.actions),
        hand.currency != UNKNOWN,
        hand.source is Source.SCREEN or not verified,
        facts * (not verified),
    )


def _digest(*content: object) -> bytes:
    return blake2b(msgspec.json.encode(content), digest_size=8).digest()


def _as_key(digest: bytes) -> int:
    return int.from_bytes(digest, signed=True)
