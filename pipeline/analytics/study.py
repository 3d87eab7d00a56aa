"""The slow analysis of a verified hand: strength by street, all-in equity, and what it teaches."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.analytics.results import StreetStrength
from pipeline.analytics.stats import runs_out
from pipeline.models.observations import observations
from pipeline.odds.cards import parse_cards
from pipeline.odds.showdown import all_in_equity
from pipeline.odds.strength import strength
from pipeline.poker.betting import BOARD_SIZE, STREETS, Kind
from pipeline.poker.money import CENT, units
from pipeline.poker.records import Hand


class Study(NamedTuple):
    strengths: list[StreetStrength]
    all_ins: dict[int, tuple[float, int]]
    """By seat: the share of all the pots to be expected, and the net in units at that share."""
    counts: dict[int, Counter[int]]


def study(hand: Hand) -> Study:
    return Study(
        list(_strengths(hand)), _all_ins(hand) if runs_out(hand) else {}, observations(hand)
    )


def _strengths(hand: Hand) -> Iterator[StreetStrength]:
    folded = {a.seat: BOARD_SIZE[a.street] for a in hand.actions if a.kind is Kind.FOLD}
    for seat in hand.seats:
        for street in STREETS[1:] if seat.cards else ():
            if BOARD_SIZE[street] <= folded.get(seat.seat, len(hand.board)):
                board = parse_cards(hand.board[: BOARD_SIZE[street]])
                found = strength(parse_cards(seat.cards or ()), board)
                yield StreetStrength(seat.seat, street, found.hs, found.ppot, found.npot, found.ehs)


def _all_ins(hand: Hand) -> dict[int, tuple[float, int]]:
    eligible = {seat for pot in hand.pots for seat in pot.eligible}
    live = {
        seat.seat: parse_cards(seat.cards or ()) for seat in hand.seats if seat.seat in eligible
    }
    board = parse_cards(hand.board[: BOARD_SIZE[hand.actions[-1].street]])
    places = [[list(live).index(seat) for seat in pot.eligible] for pot in hand.pots]
    after_rake = [sum(units(share.amount) for share in pot.winners) for pot in hand.pots]
    expected = after_rake @ all_in_equity(list(live.values()), board, places)

    put_in: Counter[int] = Counter()
    for action in hand.actions:
        put_in[action.seat] += units(action.chips)
    put_in.subtract({share.seat: units(share.amount) for share in hand.returned})
    return {
        seat: (chips / (sum(after_rake) or 1), round(chips / CENT) * CENT - put_in[seat])
        for seat, chips in zip(live, expected.tolist(), strict=True)
    }
