"""Histories, and what a screen would have made of them. Release 0.1.0 can import this too."""

from datetime import timedelta
from decimal import Decimal

from msgspec.structs import replace

from pipeline.poker.betting import POSTS
from pipeline.poker.dedupe.identity import with_id
from pipeline.poker.records import Source, Status
from tests.histories.texts import one, stars

BLINDS = "Ilya: posts small blind $1; Bea: posts big blind $2;"
SHOWDOWN = stars(
    "Ilya 200, Bea 187, Cy 75",
    BLINDS + "Cy: folds; Ilya: calls $1; Bea: checks; flop; Ilya: checks; Bea: checks; turn;"
    "Ilya: checks; Bea: checks; river; Ilya: checks; Bea: checks; Ilya: shows [As Ad] (x);"
    "Bea: shows [Qs Qd] (x); Ilya collected $4 from pot",
    4,
    number=900000001,
)
STEAL = stars(
    "Ilya 200, Bea 187, Cy 75",
    BLINDS + "Cy: raises $5 to $7; Ilya: folds; Bea: folds; Uncalled bet ($5) returned to Cy;"
    "Cy collected $5 from pot",
    5,
    number=900000002,
)


def walks(count):
    """Heads-up, the small blind always folds, so every other hand is the same. Ten seconds each."""
    hands = []
    for turn in range(count):
        small, big = ("Bea", "Ilya") if turn % 2 else ("Ilya", "Bea")
        text = stars(
            "Ilya 199, Bea 201" if turn % 2 else "Ilya 200, Bea 200",
            f"{small}: posts small blind $1; {big}: posts big blind $2; {small}: folds;"
            f"Uncalled bet ($1) returned to {big}; {big} collected $2 from pot",
            2,
            button=1 + turn % 2,
            number=900000100 + turn,
        )
        hands.append(replace(hand := one(text), time=hand.time + timedelta(seconds=10 * turn)))
    return hands


def seen(history, late=1, **changes):
    """`late` is the seconds by which the agent's clock is ahead of the site's."""
    time = history.time + timedelta(seconds=late)
    actions = tuple(a if a.kind in POSTS else replace(a, seconds=1.5) for a in history.actions)
    reading = {"source": Source.SCREEN, "table": "agent/1", "max_seats": None, "actions": actions}
    reading |= {"time": time, "ended": time + timedelta(seconds=8)}
    return with_id(replace(history, **reading | changes))


def misread(hand, seat, **changes):
    changes = {k: Decimal(v) if k in ("stack", "net") else v for k, v in changes.items()}
    seats = tuple(replace(s, **changes) if s.seat == seat else s for s in hand.seats)
    return with_id(replace(hand, seats=seats))


def doubted(hand, actions=3):
    unsettled = {"board": (), "shown": (), "pots": (), "returned": (), "rake": None}
    unsettled |= {"seats": tuple(replace(seat, net=None) for seat in hand.seats)}
    cut = {"status": Status.PARTIAL, "problems": ("Cut.",), "actions": hand.actions[:actions]}
    return with_id(replace(hand, **cut, **unsettled))
