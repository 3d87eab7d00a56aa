"""The arena's strategies at a cash table: fresh cards for every hand, and stacks that carry on."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import count
from random import Random

from msgspec.structs import replace

from pipeline.arena.entrants import ENTRANTS
from pipeline.arena.table import STACK, ArenaTable, DuplicateDeal
from pipeline.models.experience import Experience
from pipeline.poker.dedupe.identity import with_id
from pipeline.poker.money import amount
from pipeline.poker.records import Hand

_HERO = 1
_BOTS = {
    1: ("poki", "Poki"),
    3: ("juari-rules", "JuariRules"),
    4: ("call", "CallingStation"),
    6: ("poki", "Poki_2"),
    8: ("juari-softmax", "JuariSoftmax"),
    9: ("random", "Maniac77"),
}
_BUY_IN = amount(STACK)
_TOP_UP_BELOW = _BUY_IN / 3  # the betting cannot take so much, so no stack limits the play


def bot_hands(seed: int) -> Iterator[Hand]:
    random, seats = Random(seed), list(_BOTS)
    players = {seat: ENTRANTS[strategy] for seat, (strategy, _) in _BOTS.items()}
    unknown = dict.fromkeys(seats, Experience())
    stacks: dict[int, Decimal] = dict.fromkeys(seats, _BUY_IN)
    for number in count(random.randrange(10**10, 10**11)):
        seats.append(seats.pop(0))
        table = ArenaTable(
            "practice", {seat: players[seat] for seat in seats}, unknown, Experience()
        )
        hand, _ = table.play(DuplicateDeal.shuffled(random), str(number))
        seated = [replace(s, name=_BOTS[s.seat][1], stack=stacks[s.seat]) for s in hand.seats]
        yield with_id(replace(hand, seats=tuple(seated), hero=_HERO, max_seats=None))
        for seat in hand.seats:
            left = stacks[seat.seat] + (seat.net or 0)
            stacks[seat.seat] = left if left >= _TOP_UP_BELOW else _BUY_IN
