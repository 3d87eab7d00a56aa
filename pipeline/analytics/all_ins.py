"""What the players of a hand that was all in before the river could expect to win."""

from collections import Counter
from typing import NamedTuple

from pipeline.poker.betting import BOARD_SIZE, Street
from pipeline.poker.money import CENT, units
from pipeline.poker.records import Hand, Status


class AllIn(NamedTuple):
    adjusted: int
    """The net in units, had the player won exactly `equity`."""
    equity: float
    """The share of all the pots to be expected."""


def all_ins(hand: Hand) -> dict[int, AllIn]:
    """By seat. Empty unless the betting ended before the river, and all live cards are known."""
    if hand.status is not Status.VERIFIED or not (hand.shown or hand.mucked):
        return {}
    if (street := hand.actions[-1].street) is Street.RIVER:
        return {}
    eligible = {seat for pot in hand.pots for seat in pot.eligible}
    live = {seat.seat: seat.cards or () for seat in hand.seats if seat.seat in eligible}
    if len(live) < 2 or any(len(cards) != 2 for cards in live.values()):
        return {}
    # NumPy is imported only by a process that meets an all-in.
    from pipeline.odds.cards import parse_cards
    from pipeline.odds.showdown import all_in_equity

    holes, board = [*map(parse_cards, live.values())], parse_cards(hand.board[: BOARD_SIZE[street]])
    places = [[list(live).index(seat) for seat in pot.eligible] for pot in hand.pots]
    after_rake = [sum(units(share.amount) for share in pot.winners) for pot in hand.pots]
    expected = after_rake @ all_in_equity(holes, board, places)

    put_in: Counter[int] = Counter()
    for action in hand.actions:
        put_in[action.seat] += units(action.chips)
    put_in.subtract({share.seat: units(share.amount) for share in hand.returned})
    return {
        seat: AllIn(round(chips / CENT) * CENT - put_in[seat], chips / (sum(after_rake) or 1))
        for seat, chips in zip(live, expected.tolist(), strict=True)
    }
