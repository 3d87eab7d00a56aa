"""The exact outcome of playing the strategy with a real deck, whose discards do not come back."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np

from pipeline.odds.cards import NAMES, live_cards
from pipeline.odds.evaluator import Floats, Integers, subsets
from pipeline.poker.cards import SUITS
from pipeline.three_card_draw.rules import (
    HAND_SIZE,
    HandClass,
    Prospect,
    changes,
    classify,
    prospect_of,
)

_PROSPECTS = tuple(Prospect)
_DECK = len(NAMES)


@cache
def outcomes() -> Floats:
    """The joint chances of the prospect dealt, the one after a change, and the last class."""
    hands = _Hands()
    joint = np.zeros((len(Prospect), len(Prospect), len(HandClass)))
    for dealt, count in _distinct_deals().items():
        prospect, cards = prospect_of(dealt)
        changed = changes(prospect, 0)
        kept, thrown = cards[: HAND_SIZE - changed], cards[HAND_SIZE - changed :]
        live = np.array(live_cards(dealt))
        held = (*kept, *live[subsets(len(live), changed)].T)
        prospects = np.atleast_1d(hands.prospect[held])
        ordered = np.atleast_2d(hands.ordered[held])
        for after in np.unique(prospects):
            finals = hands.finals(
                ordered[prospects == after], thrown, changes(_PROSPECTS[after], 1)
            )
            joint[_PROSPECTS.index(prospect), after] += count * finals / len(prospects)
    return joint / comb(_DECK, HAND_SIZE)


class _Hands:
    """Facts about every hand, indexed by its cards in any order."""

    def __init__(self) -> None:
        hands = subsets(_DECK, HAND_SIZE)
        prospects, ordered = zip(*map(prospect_of, hands.tolist()), strict=True)
        facts = np.column_stack(
            [
                [_PROSPECTS.index(prospect) for prospect in prospects],
                [classify(hand).place for hand in hands.tolist()],
                ordered,
            ]
        )
        table = np.full((_DECK, _DECK, _DECK, facts.shape[1]), -1)
        for cards in permutations(hands.T):
            table[cards] = facts
        self.prospect, self.final, self.ordered = table[..., 0], table[..., 1], table[..., 2:]
        # In how many hands of each class two given cards are, and one.
        self._with_two = (self.final[..., None] == np.arange(len(HandClass))).sum(2)
        self._with_one = self._with_two.sum(1) // 2

    def finals(self, hands: Integers, thrown: tuple[int, ...], changed: int) -> Floats:
        """How many of these hands end in each class, on average over the last draw.

        The draws from a whole deck are counted, less those that need a card that is gone.
        """
        first, second, third = hands.T
        if changed == 0:
            counts = self._count(first, second, third)
        elif changed == 1:
            counts = self._with_two[first, second].sum(0)
            counts -= sum(self._count(first, second, card) for card in (third, *thrown))
        else:
            gone = (second, third, *thrown)
            counts = self._with_one[first].sum(0)
            counts -= sum(self._with_two[first, card].sum(0) for card in gone)
            counts += sum(self._count(first, *two) for two in combinations(gone, 2))
        return counts / comb(_DECK - HAND_SIZE - len(thrown), changed)

    def _count(self, *cards: Integers | int) -> Integers:
        return np.bincount(self.final[cards], minlength=len(HandClass))


def _distinct_deals() -> Counter[tuple[int, ...]]:
    """One of each set of hands that differ only by a renaming of suits, and the set's size."""
    values, suits = np.divmod(subsets(_DECK, HAND_SIZE), len(SUITS))
    shape = (_DECK,) * HAND_SIZE
    renamed = [
        np.ravel_multi_index(np.sort(values * len(SUITS) + np.array(renaming)[suits]).T, shape)
        for renaming in permutations(range(len(SUITS)))
    ]
    least = np.transpose(np.unravel_index(np.min(renamed, axis=0), shape))
    return Counter(map(tuple, least.tolist()))
