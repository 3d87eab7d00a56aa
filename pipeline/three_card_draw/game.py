"""One hand of three-card draw between a person and the computer. It does no input or output."""

from enum import StrEnum
from random import Random
from typing import NamedTuple

from glyphs.errors import RailbirdError
from pipeline.odds.cards import NAMES, Cards, names_of, require_different
from pipeline.three_card_draw.network import is_possible, odds
from pipeline.three_card_draw.rules import HAND_SIZE, MOST_CHANGED, Tables, classify, discards

ANTE = 1
BET = 5
CALLING_ODDS = BET / (2 * (ANTE + BET))  # the price of a call, over the pot that it can win


class Reply(StrEnum):
    """What the computer does with its hand."""

    UNCALLED = "held"
    QUIT = "quits with"
    SHOWDOWN = "calls with"


class DrawResult(NamedTuple):
    reply: Reply
    points: int
    """What the person wins; a loss is negative."""
    p_best: float
    """The chance that the computer gave its own hand."""


class DrawHand:
    """Both ante, change cards twice, and then the person bets or quits."""

    def __init__(self, rng: Random, tables: Tables = Tables.JENSEN) -> None:
        self._deck = rng.sample(range(len(NAMES)), len(NAMES))
        self._tables = tables
        self._your_changes: list[int] = []
        self._over = False
        self.yours = self._refill(())
        self.computers = self._refill(())

    @property
    def may_change(self) -> int:
        """The most cards that can be changed now; 0 once it is time to bet."""
        return (*MOST_CHANGED, 0)[len(self._your_changes)]

    def change(self, thrown: Cards) -> int:
        """Change these of the person's cards. Returns how many the computer changes."""
        if not self.may_change:
            raise RailbirdError("both changes are over; bet or quit")
        require_different(thrown)
        if missing := [card for card in thrown if card not in self.yours]:
            raise RailbirdError(f"you do not hold {' '.join(names_of(missing))}")
        if len(thrown) > self.may_change:
            raise RailbirdError(f"at most {self.may_change} cards can be changed now")
        its_own = discards(self.computers, len(self._your_changes))
        self._your_changes.append(len(thrown))
        self.yours = self._refill([card for card in self.yours if card not in thrown])
        self.computers = self._refill([card for card in self.computers if card not in its_own])
        return len(its_own)

    def finish(self, bet: bool) -> DrawResult:
        if self.may_change or self._over:
            raise RailbirdError("there is one bet in a hand, after both changes")
        self._over = True
        first, second = self._your_changes
        # A person need not follow the strategy. Then the later change is the one to believe.
        believed = first if is_possible(first, second, self._tables) else None
        p_best = odds(believed, second, classify(self.computers), self._tables).p_best
        if not bet:
            return DrawResult(Reply.UNCALLED, -ANTE, p_best)
        if p_best < CALLING_ODDS:
            return DrawResult(Reply.QUIT, ANTE, p_best)
        lead = classify(self.yours).place - classify(self.computers).place
        return DrawResult(Reply.SHOWDOWN, ((lead > 0) - (lead < 0)) * (ANTE + BET), p_best)

    def _refill(self, kept: Cards) -> tuple[int, ...]:
        drawn = [self._deck.pop() for _ in range(HAND_SIZE - len(kept))]
        return tuple(sorted([*kept, *drawn], reverse=True))
