"""What is false in verified hands. A fact that a record leaves unknown or unsure is not false."""

import json
from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from harness.pokerth import truth as log
from harness.readback import differences
from pipeline.poker.records import Hand, Status, to_json


class Falsehood(NamedTuple):
    fact: str
    """Such as `stack`, `actions` or `twice`."""
    detail: str
    truth: object = None


def falsehoods(truths, hands, once=True):
    """`once`: no hand was shown twice."""
    numbers = Counter(hand.hand_id for hand in hands if hand.hand_id and once)
    found = [Falsehood("twice", number) for number, count in numbers.items() if count > 1]
    left, compare = list(truths), _practised if isinstance(truths[0], Hand) else _logged
    for hand in hands:
        if hand.status is Status.VERIFIED:
            # The number may be missing or wrong, so it is held against the truth most like it.
            errors, truth = _closest(left or truths, hand, compare)
            found += [Falsehood(_fact(error), error, truth) for error in errors]
            left = [other for other in left if not (once and other is truth)]
    return found


def _closest(truths, hand, compare):
    best = None
    for truth in truths:
        errors = compare(truth, hand)
        cost = len(errors) + 20 * ("seats" in errors)
        if not best or cost < best[0]:
            best = cost, errors, truth
        if not cost:
            break
    return best[1:]


def _fact(error):
    word = error.replace(":", " ").split()[0]
    return {"boards": "cards", "board": "cards", "shown": "cards"}.get(word, word).removesuffix("s")


def _unknown_names(hand):
    return {seat.seat for seat in hand.seats if seat.name is None} | set(hand.unsure_names)


def _logged(truth, hand):
    unknown = [f"name {seat}" for seat in _unknown_names(hand)]
    unknown += [f"cards {seat.seat}" for seat in hand.seats if not seat.cards and seat.seat == 1]
    errors = [e for e in log.differences(truth, json.loads(to_json(hand))) if e not in unknown]
    return errors + [f"number: {hand.hand_id}"] * (hand.hand_id != log.hand_id(truth))


def _practised(truth, hand):
    names = {seat.seat: seat.name for seat in hand.seats if seat.seat in _unknown_names(hand)}
    truth = replace(
        truth,
        seats=tuple(replace(seat, name=names.get(seat.seat, seat.name)) for seat in truth.seats),
        button=hand.button and truth.button,
        small_blind=hand.small_blind and truth.small_blind,
    )
    errors = differences(truth, hand)
    if hand.hand_id is not None:  # a table that shows its number shows its limit too
        errors += [f"number: {hand.hand_id}"] * (hand.hand_id != (truth.hand_id or hand.hand_id))
        errors += [f"limit: {hand.limit}"] * (hand.limit != truth.limit)
    return errors
