"""Hands that differ in everything that a filter can name."""

from datetime import UTC, datetime, timedelta
from functools import cache

from msgspec.structs import replace

from harness import casino
from pipeline.poker.dedupe.identity import with_id
from tests.histories.cases import CASES, PLAIN
from tests.histories.texts import one

NAME = "player3"
START = datetime(2026, 1, 1, 2, tzinfo=UTC)


@cache
def mixed():
    """Oldest first. Every hand has a hero, and NAME is in some of every kind."""
    others = [one(CASES["pot-limit"][0]), one(PLAIN.replace("#1234567", "#7")[:400])]
    others = [renamed(replace(hand, hero=2), {"A": NAME}) for hand in others]
    hands = [
        replace(
            hand,
            hero=hand.hero or hand.seats[number % len(hand.seats)].seat,
            time=START + timedelta(hours=5 * number),
            tags=("kept",) * (number % 3 == 0),
        )
        for number, hand in enumerate([*casino.hands(60, plain=True), *others])
    ]
    strangers = {seat.name: f"other {seat.name}" for seat in hands[5].seats}
    hands[5] = renamed(replace(hands[5], site="Elsewhere"), strangers)
    return [with_id(hand) for hand in hands]


def renamed(hand, names):
    return replace(
        hand, seats=tuple(replace(s, name=names.get(s.name, s.name)) for s in hand.seats)
    )


def hero_of(hand):
    return next(seat for seat in hand.seats if seat.seat == hand.hero)


def at(*times):
    """A hand for each of these times in UTC, numbered from 1. Its hero is B."""
    hand = one(PLAIN)
    return [
        replace(hand, hand_id=str(n), hero=2, time=datetime.fromisoformat(f"{time}Z"))
        for n, time in enumerate(times, 1)
    ]
