"""Cash hands to show to the reducer."""

import random
import warnings
from functools import cache

from msgspec.structs import replace

from harness import casino
from harness.casino import CENT
from pipeline.poker.betting import Kind, Street
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.records import Source
from pipeline.poker.verify import verify


@cache
def dealt(seed, count, regulars=False):
    """Raked hands. `regulars` keep their seats from hand to hand; else every name changes."""
    rng, hands = random.Random(seed), []
    for number in range(count):
        with warnings.catch_warnings(action="ignore"):
            account, nets = casino.deal(rng, number, casino.PLAIN_NAMES)
        if regulars:
            account.names = {seat: f"regular{seat}" for seat in account.names}
        for seat, net in nets.items():
            account.final_stacks[seat] -= (
                max(0, net) // (20 * CENT) * CENT * bool(account.boards[0])
            )
        hands.append(verify(account))
    return hands


@cache
def session(seed, count, players, fast_fold=False):
    """Hands at one table, which keeps 5% of a pot that saw a flop, and a dollar at most.

    Stacks carry on. At a `fast_fold` table, all but one player change for every hand.
    """
    rng, hands = random.Random(seed), []
    seated = {seat: rng.randrange(2000, 6000) for seat in sorted(rng.sample(range(1, 10), players))}
    strangers = list(seated)[1:] * fast_fold
    for number in range(count):
        with warnings.catch_warnings(action="ignore"):
            account, _ = casino.deal(rng, number, casino.PLAIN_NAMES, plain=True, seated=seated)
        account.names = {s: f"player{s}" + f"-{number}" * (s in strangers) for s in seated}
        unraked = verify(account)
        pot = int(100 * sum(pot.amount for pot in unraked.pots))
        rake = min(100, pot // 20) * bool(unraked.board)
        winners = unraked.pots[0].winners
        for place, winner in enumerate(winners):
            share = rake // len(winners) + (place < rake % len(winners))
            account.final_stacks[winner.seat] -= share * CENT
        hands.append(verify(account))
        first, *others = seated
        left = {seat: account.final_stacks[seat] // CENT for seat in (*others, first)}
        seated = {
            seat: rng.randrange(2000, 6000) if seat in strangers or cents < 200 else cents
            for seat, cents in left.items()
        }
    return hands


def written(stacks, posts, play, won, blinds=(1, 2), button=4):
    """A hand that ends before the flop. Amounts are in cents; `play` is `3 raise 6, 4 fold`."""
    steps = [
        Step(Street.PREFLOP, int(seat), Kind(kind), *(int(cents) * CENT for cents in chips))
        for seat, kind, *chips in map(str.split, play.split(","))
    ]
    hand = verify(
        ParsedHand(
            source=Source.POKERSTARS,
            currency="USD",
            button=button,
            small_blind=blinds[0] * CENT,
            big_blind=blinds[1] * CENT,
            names={seat: f"P{seat}" for seat in stacks},
            stacks={seat: cents * CENT for seat, cents in stacks.items()},
            posts=[(seat, Kind(f"post_{kind}"), cents * CENT) for seat, kind, cents in posts],
            steps=steps,
            collected={seat: cents * CENT for seat, cents in won.items()},
        )
    )
    assert hand.status == "verified", hand.problems
    return hand


def steals(seed, count, players):
    """Short hands whose stacks carry on. They look so alike that two might pass for one."""
    rng, ring, hands = random.Random(seed), list(range(1, players + 1)), []
    stacks = {seat: rng.randrange(300, 500) for seat in ring}
    for number in range(count):
        ring = [*ring[1:], ring[0]]
        small, big = ring[:2]
        order, put_in, play, price = [*ring[2:], small, big], {small: 1, big: 2}, [], 2
        while len(order) > 1:
            seat = order.pop(0)
            if price < 30 and rng.random() < 0.4:
                price = price * 2 + rng.choice([0, 2])
                play.append(f"{seat} raise {price - put_in.get(seat, 0)}")
                put_in[seat] = price
                order.append(seat)
            else:
                play.append(f"{seat} fold")
        matched = sorted(put_in.values())
        won = {order[0]: sum(matched[:-1]) + matched[-2]}
        posts, button = [(small, "sb", 1), (big, "bb", 2)], ring[-1] if players > 2 else small
        hand = written(stacks, posts, ", ".join(play), won, button=button)
        hands.append(replace(hand, hand_id=str(100 + number)))
        stacks = {seat.seat: int(100 * (seat.stack + seat.net)) for seat in hand.seats}
    return hands
