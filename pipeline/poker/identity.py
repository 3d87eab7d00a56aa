"""When two records are one hand."""

from hashlib import blake2b

import msgspec

from pipeline.poker.records import Hand, Status


def content_id(hand: Hand) -> str:
    """A name that is the same whenever and wherever the hand is read."""
    seats = [(seat.seat, seat.name, seat.stack, seat.cards) for seat in hand.seats]
    content = (hand.site, hand.hand_id, hand.status, hand.button, seats, _moves(hand), hand.board)
    return blake2b(msgspec.json.encode(content), digest_size=8).hexdigest()


def same_hand(one: Hand, other: Hand) -> bool:
    """Whether site, number and players are equal, and nothing known of both differs.

    Cards and play count too: every run of a client deals its first hand to the same players with
    the same stacks under the same number.
    """
    if one.id == other.id:
        return True
    if one.hand_id is None or (one.site, one.hand_id) != (other.site, other.hand_id):
        return False
    seats = {seat.seat: seat for seat in one.seats}
    pairs = [(seats[seat.seat], seat) for seat in other.seats if seat.seat in seats]
    if not pairs or any(
        hand.status is Status.VERIFIED and len(pairs) < len(rival.seats)
        for hand, rival in ((one, other), (other, one))
    ):
        return False
    facts: list[tuple[object, object]] = [(one.button, other.button)]
    for a, b in pairs:
        facts += [(a.name, b.name), (a.stack, b.stack), (a.cards, b.cards)]
    facts += zip(one.board, other.board, strict=False)
    facts += zip(_moves(one), _moves(other), strict=False)
    return all(a is None or b is None or a == b for a, b in facts)


def _moves(hand: Hand) -> list[tuple[object, ...]]:
    return [(action.street, action.seat, action.kind, action.chips) for action in hand.actions]
