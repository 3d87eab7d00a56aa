"""The classes of three-card hands, and the strategy that the network assumes of the opponent."""

from enum import StrEnum
from itertools import combinations

from glyphs.errors import RailbirdError
from pipeline.odds.cards import Cards, counted, parse_cards, quoted
from pipeline.poker.cards import RANKS, SUITS

HAND_SIZE = 3
MOST_CHANGED = (3, 2)  # in the first round, and in the second
_ACE = len(RANKS) - 1


class Tables(StrEnum):
    """Where the network's numbers come from."""

    JENSEN = "jensen"
    DERIVED = "derived"


class Prospect(StrEnum):
    """What a hand is while cards can still be changed."""

    NOTHING = "nothing"
    ONE_ACE = "one ace"
    TWO_CONSECUTIVE = "two consecutive"
    TWO_SUITED = "two suited"
    PAIR = "pair"
    FLUSH = "flush"
    STRAIGHT = "straight"
    THREE_OF_A_KIND = "three of a kind"
    STRAIGHT_FLUSH = "straight flush"


class HandClass(StrEnum):
    """What a hand is at the showdown, from the worst to the best. Equal classes tie."""

    NOTHING = "nothing"
    ONE_ACE = "one ace"
    PAIR = "pair"
    TWO_ACES = "two aces"
    FLUSH = "flush"
    STRAIGHT = "straight"
    THREE_OF_A_KIND = "three of a kind"
    STRAIGHT_FLUSH = "straight flush"

    @property
    def place(self) -> int:
        return list(HandClass).index(self)


_CHANGES = {
    Prospect.NOTHING: 3,
    Prospect.ONE_ACE: 2,
    Prospect.TWO_CONSECUTIVE: 1,
    Prospect.TWO_SUITED: 1,
    Prospect.PAIR: 1,
}
_SPELLINGS = {kind.replace(" ", ""): kind for kind in HandClass} | {
    "ace": HandClass.ONE_ACE,
    "1ace": HandClass.ONE_ACE,
    "aces": HandClass.TWO_ACES,
    "2aces": HandClass.TWO_ACES,
    "trips": HandClass.THREE_OF_A_KIND,
    "3ofakind": HandClass.THREE_OF_A_KIND,
}


def changes(prospect: Prospect, round_index: int) -> int:
    """How many cards the strategy changes."""
    return min(_CHANGES.get(prospect, 0), MOST_CHANGED[round_index])


def prospect_of(hand: Cards) -> tuple[Prospect, tuple[int, ...]]:
    """The prospect, and the cards in the order in which the strategy holds on to them."""
    cards = tuple(sorted(hand, reverse=True))
    if (made := classify(cards)).place >= HandClass.FLUSH.place:
        return Prospect(made), cards
    for prospect, go_together in (
        (Prospect.PAIR, _paired),
        (Prospect.TWO_SUITED, _suited),
        (Prospect.TWO_CONSECUTIVE, _consecutive),
    ):
        for two in combinations(cards, 2):
            if go_together(*two):
                return prospect, (*two, *(card for card in cards if card not in two))
    return Prospect(made), cards


def discards(hand: Cards, round_index: int) -> tuple[int, ...]:
    prospect, cards = prospect_of(hand)
    return cards[HAND_SIZE - changes(prospect, round_index) :]


def classify(hand: Cards) -> HandClass:
    values = [card // len(SUITS) for card in hand]
    suited = len({card % len(SUITS) for card in hand}) == 1
    if len(set(values)) == 1:
        return HandClass.THREE_OF_A_KIND
    if len(set(values)) == 2:
        return HandClass.TWO_ACES if values.count(_ACE) == 2 else HandClass.PAIR
    if sum(_consecutive(*two) for two in combinations(hand, 2)) == 2:
        return HandClass.STRAIGHT_FLUSH if suited else HandClass.STRAIGHT
    if suited:
        return HandClass.FLUSH
    return HandClass.ONE_ACE if _ACE in values else HandClass.NOTHING


def parse_class(text: str) -> HandClass:
    """A class from its name, or from three cards."""
    if found := _SPELLINGS.get("".join(filter(str.isalnum, text.lower()))):
        return found
    try:
        cards = parse_cards(text)
    except RailbirdError as error:
        raise RailbirdError(
            f"{quoted(text)} is neither a class ({', '.join(HandClass)}) nor three cards: {error}"
        ) from error
    if len(cards) != HAND_SIZE:
        raise RailbirdError(f"a hand has three cards, not {counted(cards)}")
    return classify(cards)


def _paired(one: int, other: int) -> bool:
    return one // len(SUITS) == other // len(SUITS)


def _suited(one: int, other: int) -> bool:
    return one % len(SUITS) == other % len(SUITS)


def _consecutive(one: int, other: int) -> bool:
    """Values go round the corner, as Jensen's priors require: K-A-2 is a straight."""
    return abs(one // len(SUITS) - other // len(SUITS)) in (1, _ACE)
