"""What the store works out from a record, so that queries need not read it."""

from datetime import datetime
from typing import NamedTuple

from pipeline.analytics.stats import tally
from pipeline.poker.cards import RANKS
from pipeline.poker.identity import number_key, play_key
from pipeline.poker.money import known_units, units
from pipeline.poker.records import Hand, Status, to_json
from pipeline.store.database import Row


class Derived(NamedTuple):
    """Each row still lacks its leading keys, which only the store can give."""

    hand: Hand
    record: str
    match_key: int
    time_ms: int | None
    game: Row
    facts: Row
    seats: list[tuple[int, str | None, Row]]


def derive(hand: Hand) -> Derived:
    verified = hand.status is Status.VERIFIED
    small, big = known_units(hand.small_blind), known_units(hand.big_blind)
    stakes = (None, None) if hand.tournament else (small, big)
    shown = {shown.seat: shown for shown in hand.shown}
    tallies, seats = tally(hand), []
    for seat in hand.seats:
        own, net, ranked = tallies[seat.seat], known_units(seat.net), shown.get(seat.seat)
        row = (
            str(own.position),
            own.did,
            own.could,
            own.bets,
            own.calls,
            own.folds,
            own.reached,
            known_units(seat.stack),
            seat.cards and holding(*seat.cards),
            ranked and str(ranked.category),
            ranked and ranked.rank,
            net,
            net,
            net / big if big and net is not None else None,
        )
        seats.append((seat.seat, seat.name, row))
    return Derived(
        hand,
        to_json(hand).decode(),
        play_key(hand) if verified else number_key(hand),
        epoch_ms(hand.time) if hand.time else None,
        (hand.currency, str(hand.limit), bool(hand.tournament), *stakes, len(hand.seats)),
        (
            hand.table,
            hand.tournament and hand.tournament.number,
            small,
            big,
            " ".join(hand.board),
            max([own.reached for own in tallies.values()], default=0),
            sum([units(pot.amount) for pot in hand.pots]) if verified else None,
            known_units(hand.rake),
        ),
        seats,
    )


def holding(*cards: str) -> str:
    """Two cards in one spelling, the higher first: `AsKd`."""
    return "".join(sorted(cards, key=lambda card: (-RANKS.index(card[0]), card[1])))


def epoch_ms(time: datetime) -> int:
    return round(time.timestamp() * 1000)
