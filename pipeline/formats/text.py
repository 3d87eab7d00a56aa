"""Small pieces of wording that several formats share."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from pipeline.poker.betting import STREETS, Kind
from pipeline.poker.records import Action, Hand


def printable(text: str) -> str:
    """Anyone's text on one line, without the characters that steer a terminal."""
    return "".join(
        "\N{REPLACEMENT CHARACTER}"
        if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else c
        for c in text
    )


def player_names(hand: Hand) -> dict[int, str]:
    return {seat.seat: printable(seat.name or f"(seat {seat.seat})") for seat in hand.seats}


def action_phrases(actions: Sequence[Action], big_blind: Decimal) -> Iterator[str]:
    """What each player did. A raise names its increment and its total, not the chips added."""
    for street in STREETS:
        bets: dict[int, Decimal] = defaultdict(Decimal)
        price = big_blind if street is STREETS[0] else Decimal(0)
        for action in (action for action in actions if action.street is street):
            total = bets[action.seat] = bets[action.seat] + action.chips
            phrase = {
                Kind.POST_SB: f"posts SB of {action.chips}",
                Kind.POST_BB: f"posts BB of {action.chips}",
                Kind.FOLD: "folds",
                Kind.CHECK: "checks",
                Kind.CALL: f"calls {action.chips}",
                Kind.BET: f"bets {action.chips}",
                Kind.RAISE: f"raises {total - price} to {total}",
            }[action.kind]
            price = max(price, total)
            yield phrase + (" and is all in" if action.all_in else "")
