"""Hole cards from ranges, all of them or at random, and random cards from the rest of a deck."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pipeline.odds.cards import NAMES, Cards, live_cards
from pipeline.odds.evaluator import CARD_KEYS, CARD_MASKS, CardSets, Floats, Integers
from pipeline.odds.ranges import HOLDING_SETS, HOLDINGS
from pipeline.poker.cards import SUITS

_MOST_COMPARISONS = 20_000_000


class Deals(NamedTuple):
    holdings: Integers
    """A row for each player and a column for each deal."""
    weights: Floats

    def masks(self) -> Integers:
        masks: Integers = HOLDING_SETS.masks[self.holdings].sum(0)
        return masks


class Decks:
    """Deals from many decks at once. `used` masks the cards that each deck has lost."""

    def __init__(self, rng: np.random.Generator, used: Integers, seen: Cards = ()) -> None:
        live = live_cards(seen)
        self._rng, self._keys, self._masks = rng, CARD_KEYS[live], CARD_MASKS[live]
        self.used = used

    def deal(self, size: int) -> CardSets:
        before, keys = self.used, np.zeros_like(self.used)
        for _ in range(size):
            cards = self._draw(len(before))
            clashes = np.flatnonzero(self._masks.take(cards) & self.used != 0)
            while len(clashes):
                cards[clashes] = again = self._draw(len(clashes))
                clashes = clashes.compress(self._masks.take(again) & self.used.take(clashes) != 0)
            keys += self._keys.take(cards)
            self.used = self.used | self._masks.take(cards)
        return CardSets(keys, self.used ^ before, size)

    def _draw(self, count: int) -> Integers:
        return self._rng.integers(len(self._keys), size=count)


def every_deal(ranges: Sequence[Floats], most: int) -> Deals | None:
    """All the ways to give each player a holding, or None if there are more than `most`."""
    order = narrowest_first(ranges)
    deals = Deals(np.zeros((0, 1), np.int64), np.ones(1))
    for player in order:
        choices = np.flatnonzero(ranges[player])
        if len(deals.weights) * len(choices) > min(_MOST_COMPARISONS, 8 * most):
            return None
        deal, choice = np.nonzero(deals.masks()[:, None] & HOLDING_SETS.masks[choices] == 0)
        if len(deal) > most:
            return None
        deals = Deals(
            np.vstack([deals.holdings[:, deal], choices[choice]]),
            deals.weights[deal] * ranges[player][choices[choice]],
        )
    return Deals(deals.holdings[order.argsort()], deals.weights)


def merge_suits(deals: Deals, seen: Cards) -> Deals:
    """Keep one of the deals that differ only by a renaming of suits, with the weight of all."""
    values, suits = np.divmod(np.arange(len(NAMES)), len(SUITS))
    order = HOLDING_SETS.masks.argsort()
    least, each = deals.holdings, np.arange(len(deals.weights))
    for renaming in permutations(range(len(SUITS))):
        renamed = values * len(SUITS) + np.array(renaming)[suits]
        if set(renamed[list(seen)]) == set(seen):
            masks = CardSets.of(renamed[HOLDINGS]).masks
            image = order[HOLDING_SETS.masks.searchsorted(masks, sorter=order)][deals.holdings]
            first_change = (image != least).argmax(0)
            least = np.where((image < least)[first_change, each], image, least)
    holdings, merged = np.unique(least, axis=1, return_inverse=True)
    return Deals(holdings, np.bincount(merged.ravel(), deals.weights).astype(np.float64))


def draw_apart(ranges: Sequence[Floats], count: int, rng: np.random.Generator) -> Deals:
    """Draw from each range on its own, and keep the deals in which no card comes twice."""
    holdings = np.empty((len(ranges), count), np.int64)
    for row, weights in zip(holdings, ranges, strict=True):
        choices = np.flatnonzero(weights)
        row[:] = np.repeat(choices, rng.multinomial(count, weights[choices] / weights.sum()))
        rng.shuffle(row)
    used = np.bitwise_or.reduce(HOLDING_SETS.masks[holdings])
    kept = holdings.compress(np.bitwise_count(used) == 2 * len(ranges), axis=1)
    return Deals(kept, np.ones(kept.shape[1]))


def draw_in_turn(ranges: Sequence[Floats], count: int, rng: np.random.Generator) -> Deals:
    """Draw from what is left of each range: slower, but it suits ranges that mostly collide.

    Weighting a deal by how much of each range was left undoes the advantage of drawing first.
    """
    holdings = np.empty((len(ranges), count), np.int64)
    used, weights = np.zeros(count, np.int64), np.ones(count)
    for player in narrowest_first(ranges):
        choices = np.flatnonzero(ranges[player])
        masks = HOLDING_SETS.masks[choices]
        left = ((used[:, None] & masks == 0) * ranges[player][choices]).cumsum(1)
        choice = (left > rng.random((count, 1)) * left[:, -1:]).argmax(1)
        holdings[player] = choices[choice]
        used |= masks[choice]
        weights *= left[:, -1]
    return Deals(holdings[:, weights > 0], weights[weights > 0])


def narrowest_first(ranges: Sequence[Floats]) -> Integers:
    return np.argsort([np.count_nonzero(weights) for weights in ranges], kind="stable")
