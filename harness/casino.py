"""Random hands of every kind, dealt and paid by pokerkit, as accounts that Railbird can audit."""

import random
import warnings
from datetime import UTC, datetime, timedelta
from functools import cache

import pokerkit

from pipeline.poker.betting import STREETS, Kind
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.records import Source
from pipeline.poker.rules import Limit
from pipeline.poker.verify import verify

CENT = 100
NAMES = [
    "Zoë",
    "a: folds",
    "Seat 1",
    "身轻如燕",
    "x (1 in chips)",
    "=1+1",
    "O'Neil",
    '"q"',
    "[b]",
    "I l",
]
PLAIN_NAMES = [f"player{number}" for number in range(10)]

_GAMES = {
    Limit.NO_LIMIT: lambda *common: pokerkit.NoLimitTexasHoldem(*common, 50),
    Limit.FIXED_LIMIT: lambda *common: pokerkit.FixedLimitTexasHoldem(*common, 50, 100),
}
_BY_HAND = {pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING}
_BY_HAND |= {pokerkit.Automation.CARD_BURNING}
_AUTOMATIONS = tuple(set(pokerkit.Automation) - _BY_HAND)


def deal(rng, number, names=NAMES, plain=False, seated=None):
    """An account and pokerkit's net for each seat, in units. `plain`: no-limit with two blinds.

    `seated` gives the cents of each seat, from the button's left.
    """
    count = len(seated) if seated else rng.randint(2, 9)
    seats = sorted(seated or rng.sample(range(1, 10), count))
    first = rng.randrange(count)
    order = list(seated or seats[first:] + seats[:first])
    limit = Limit.NO_LIMIT if plain else rng.choice([*_GAMES, Limit.NO_LIMIT])
    ante = 0 if plain else rng.choice([0, 0, 10])
    blinds = [25, 50] + [0] * (count - 2)
    if count > 3 and limit is Limit.NO_LIMIT and not plain:
        blinds[2:4] = rng.choice([(0, 0), (0, 0), (100, 0), (0, -50)])
    # At fixed-limit, houses differ on short all-ins, so those stacks are deep.
    depths = [5000] if limit is Limit.FIXED_LIMIT else [300, 5000, 5000]
    stacks = [rng.randint(depth // 2, depth) for depth in rng.choices(depths, k=count)]
    stacks = list(seated.values()) if seated else stacks
    state = _GAMES[limit](_AUTOMATIONS, True, ante, blinds)(stacks, count)

    posters = order[::-1] if count == 2 else order
    kinds = [Kind.POST_SB, Kind.POST_BB, Kind.POST_STRADDLE, Kind.POST_EXTRA]
    account = ParsedHand(
        source=Source.POKERSTARS,
        site="PokerStars",
        table="Test's table",
        hand_id=str(10**11 + number),
        time=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=7 * number),
        currency="USD",
        limit=limit,
        max_seats=9,
        button=order[-1],
        hero=rng.choice(seats),
        small_blind=25 * CENT,
        big_blind=50 * CENT,
        names=dict(zip(seats, rng.sample(names, count), strict=True)),
        stacks={seat: stack * CENT for seat, stack in zip(order, stacks, strict=True)},
        posts=[(seat, Kind.POST_ANTE, ante * CENT) for seat in order]
        + [(s, k, abs(b) * CENT) for s, k, b in zip(posters, kinds, blinds, strict=False)],
    )
    _play(rng, state, account, order)
    nets = {seat: payoff * CENT for seat, payoff in zip(order, state.payoffs, strict=True)}
    account.final_stacks = {seat: account.stacks[seat] + nets[seat] for seat in order}
    return account, nets


def _play(rng, state, account, order):
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    rng.shuffle(deck)
    board, holes, folded = (), {}, set()
    for index, seat in enumerate(order):
        holes[seat] = (deck.pop(), deck.pop())
        state.deal_hole("".join(holes[seat]), index)
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            cards = tuple(deck.pop() for _ in range(1 if board else 3))
            state.deal_board("".join(cards))
            board += cards
            continue
        street, seat, roll = STREETS[state.street_index], order[state.actor_index], rng.random()
        if roll < 0.25 and state.can_complete_bet_or_raise_to():
            low = state.min_completion_betting_or_raising_to_amount
            high = state.max_completion_betting_or_raising_to_amount
            total = high if roll < 0.02 else min(high, low + rng.randrange(100))
            state.complete_bet_or_raise_to(total)
            account.steps.append(Step(street, seat, Kind.RAISE, total=total * CENT))
        elif roll > 0.5 and state.checking_or_calling_amount:
            state.fold()
            folded.add(seat)
            account.steps.append(Step(street, seat, Kind.FOLD))
        else:
            account.steps.append(Step(street, seat, Kind.CALL, state.check_or_call().amount * CENT))
    account.boards = [board]
    showdown = len(order) - len(folded) > 1
    account.holes = {
        seat: cards
        for seat, cards in holes.items()
        if seat == account.hero or (showdown and seat not in folded)
    }


@cache
def dealt(count, plain=False):
    """(record, nets) pairs, the same every time."""
    rng = random.Random(count)
    with warnings.catch_warnings(action="ignore"):
        pairs = [deal(rng, n, PLAIN_NAMES if plain else NAMES, plain) for n in range(count)]
    return [(verify(account), nets) for account, nets in pairs]


def hands(count, plain=False):
    return [hand for hand, _ in dealt(count, plain)]
