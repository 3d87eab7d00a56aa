"""The games that are dealt with a board of five cards. A record names its own under `game`."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from pipeline.poker.ranks import Ranking, rank_hand

Cards = tuple[str, ...]


class GameName(StrEnum):
    HOLDEM = "holdem"


class Variant(NamedTuple):
    """All that such games differ in. Betting and pots are the same in each."""

    title: str
    hole_cards: int
    rank: Callable[[Cards, Cards], Ranking]
    """The best hand that some hole cards make with a board."""


VARIANTS = {GameName.HOLDEM: Variant("Hold'em", 2, lambda hole, board: rank_hand(hole + board))}
