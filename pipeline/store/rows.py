"""What the store works out from a record, so that queries need not read it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec

from pipeline.analytics.all_ins import all_ins
from pipeline.analytics.stats import tally
from pipeline.poker.betting import Betting
from pipeline.poker.cards import RANKS
from pipeline.poker.identity import number_key, play_key
from pipeline.poker.money import known_units, units
from pipeline.poker.records import Action, Hand, Source, Status, to_json
from pipeline.store.packing import words
from pipeline.store.text import storable_json

Row = tuple[Any, ...]

decode_hand = msgspec.json.Decoder(Hand).decode


class Derived(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Plain values only. Each row still lacks its leading keys, which only the store can give."""

    record: str
    id: str
    site: str
    hand_id: str | None
    verified: bool
    watched: bool
    match_key: int
    number_key: int
    time_ms: int | None
    game: Row
    facts: Row
    seats: list[tuple[int, str | None, Row]]
    timings: list[tuple[int, int, str, float]]
    tags: tuple[str, ...]
    hero: str | None

    @property
    def hand(self) -> Hand:
        return decode_hand(self.record)


def derive(hand: Hand, decisions: Iterable[tuple[Betting, Action]] | None = None) -> Derived:
    if "\\u0000" in (record := to_json(hand).decode()):
        hand = decode_hand(record := storable_json(record))
    verified = hand.status is Status.VERIFIED
    small, big = known_units(hand.small_blind), known_units(hand.big_blind)
    stakes = (None, None) if hand.tournament else (small, big)
    shown = {shown.seat: shown for shown in hand.shown}
    tallies, expected, seats = tally(hand, decisions), all_ins(hand), []
    for seat in hand.seats:
        own, net, ranked = tallies[seat.seat], known_units(seat.net), shown.get(seat.seat)
        row = (
            str(own.position),
            *words(own.did, own.could),
            own.bets,
            own.calls,
            own.folds,
            own.reached,
            known_units(seat.stack),
            seat.cards and holding(*seat.cards),
            ranked and str(ranked.category),
            ranked and ranked.rank,
            net,
            *expected.get(seat.seat, (net, None)),
            net / big if big and net is not None else None,
        )
        seats.append((seat.seat, seat.name, row))
    number = number_key(hand)
    return Derived(
        record=record,
        id=hand.id,
        site=hand.site,
        hand_id=hand.hand_id,
        verified=verified,
        watched=hand.source is Source.SCREEN,
        match_key=play_key(hand) if verified else number,
        number_key=number,
        time_ms=epoch_ms(hand.time) if hand.time else None,
        game=(hand.currency, str(hand.limit), bool(hand.tournament), *stakes, len(hand.seats)),
        facts=(
            hand.table,
            hand.tournament and hand.tournament.number,
            small,
            big,
            " ".join(hand.board),
            max([own.reached for own in tallies.values()], default=0),
            sum([units(pot.amount) for pot in hand.pots]) if verified else None,
            known_units(hand.rake),
        ),
        seats=seats,
        timings=[
            (turn, action.seat, str(action.kind), action.seconds)
            for turn, action in enumerate(hand.actions)
            if action.seconds is not None and verified
        ],
        tags=hand.tags,
        hero=next((seat.name for seat in hand.seats if seat.seat == hand.hero), None),
    )


def holding(one: str, other: str) -> str:
    """Two cards in one spelling, the higher first: `AsKd`."""
    in_order = (RANKS.index(other[0]), one[1]) < (RANKS.index(one[0]), other[1])
    return one + other if in_order else other + one


def epoch_ms(time: datetime) -> int:
    return round(time.timestamp() * 1000)
