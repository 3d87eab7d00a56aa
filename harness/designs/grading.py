"""The truth of a hand, and how `replay --json` compares with it. Seat numbers may be turned."""

import json
from collections import Counter
from decimal import Decimal

from pipeline.poker.records import to_json


def truth(hand):
    """Its cards are those that the table showed."""
    record = json.loads(to_json(hand))
    for seat, known in zip(record["seats"], hand.seats, strict=True):
        seat["final_stack"] = str(known.stack + known.net)
    keys = "hand_id", "button", "small_blind", "big_blind", "seats", "actions", "board", "rake"
    return {key: record[key] for key in keys}


def grade(truths, output):
    """Counts `hands`, those `proved`, those `exact` in names and cards, and `falsely_verified`."""
    total = Counter(hands=len(truths), proved=0, exact=0)
    unmatched = [hand for hand in output if hand.get("status") == "verified"]
    for want in truths:
        fits = ((h, way) for h in unmatched for way in _turned(h, want) if _is_true(want, way))
        hand, way = next(fits, (None, None))
        if hand:
            unmatched.remove(hand)
            total.update(proved=1, exact=int(_faces(way) == _faces(want)))
    total["falsely_verified"] = len(unmatched)
    return total


def _turned(hand, want):
    ours, theirs = (sorted(seat["seat"] for seat in h["seats"]) for h in (hand, want))
    for turn in range(len(ours) if len(ours) == len(theirs) else 0):
        number = dict(zip(ours[turn:] + ours[:turn], theirs, strict=True))
        yield hand | {
            "button": number.get(hand["button"]),
            "seats": [seat | {"seat": number[seat["seat"]]} for seat in hand["seats"]],
            "actions": [a | {"seat": number.get(a["seat"], 0)} for a in hand["actions"]],
        }


def _is_true(want, hand):
    """Cards may be left out, but not wrong."""
    return _play(want) == _play(hand) and all(
        cards <= _faces(want)[seat][1] for seat, (_, cards) in _faces(hand).items()
    )


def _play(hand):
    moves = [
        (a["street"], a["seat"], a["kind"], _amount(a["chips"]), a["all_in"])
        for a in hand["actions"]
    ]
    posts = [move for move in moves if move[2].startswith("post_")]
    return (
        [hand["button"], _amount(hand["small_blind"]), _amount(hand["big_blind"]), hand["board"]],
        sorted(posts) + [move for move in moves if move not in posts],
        {seat["seat"]: (_amount(seat["stack"]), _amount(seat["net"])) for seat in hand["seats"]},
    )


def _faces(hand):
    """Some fonts draw `I` and `l` alike."""
    return {
        seat["seat"]: ((seat["name"] or "").replace("I", "l"), set(seat["cards"] or ()))
        for seat in hand["seats"]
    }


def _amount(value):
    return None if value is None else Decimal(str(value))
