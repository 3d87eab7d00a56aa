"""Ranks of whole arrays of hands, equal to those of `pipeline.poker.ranks.rank_hand`.

Without a flush, a hand's rank depends only on how many cards of each value it has. Each value has
a number, chosen so that no two such hands of one size have the same sum, and the sum indexes a
table of ranks. The same addition counts the suits, in four nibbles above the sum. Seven cards
with five of a suit can hold neither a full house nor four of a kind, so the few flushes are looked
up again by the 13 bits of that suit. All of this adds up, so a board is summed once for all
the holdings that meet it.
"""

from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glyphs.errors import RailbirdError
from pipeline.odds.cards import NAMES, names_of
from pipeline.poker.cards import RANKS, SUITS
from pipeline.poker.ranks import rank_hand

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Ranks = NDArray[np.uint16]

BATCH = 16_384  # hands at a time, so that the intermediate arrays stay in the processor's cache
LANE = 16  # bits of a mask for each suit

# Each key is the least that keeps the sums of all sets of seven values apart.
VALUE_KEYS = np.array([0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181])
_SUM_BITS = 32
SUIT_KEYS = 1 << (_SUM_BITS + 4 * np.arange(len(SUITS)))

_VALUES, _SUITS = np.divmod(np.arange(len(NAMES)), len(SUITS))
CARD_KEYS: Integers = VALUE_KEYS[_VALUES] + SUIT_KEYS[_SUITS]
CARD_MASKS: Integers = 1 << (LANE * _SUITS + _VALUES)

_ROWS_AT_ONCE = 2 * BATCH
_SUM = (1 << _SUM_BITS) - 1
_HEAD_START = 0x3333 << _SUM_BITS  # so that the fifth card of a suit sets its nibble's top bit
_FLUSH_FLAGS = 0x8888 << _SUM_BITS
_ONE_SUIT = (1 << len(RANKS)) - 1


@dataclass(frozen=True, slots=True)
class CardSets:
    """An array of sets of `size` cards. They index, broadcast and add as arrays do."""

    keys: Integers
    masks: Integers
    size: int

    @staticmethod
    def of(cards: ArrayLike) -> "CardSets":
        """The last axis holds the cards of a set."""
        array = np.asarray(cards, np.intp)
        return CardSets(CARD_KEYS[array].sum(-1), CARD_MASKS[array].sum(-1), array.shape[-1])

    def __add__(self, other: "CardSets") -> "CardSets":
        return CardSets(self.keys + other.keys, self.masks | other.masks, self.size + other.size)

    def __getitem__(self, index: Any) -> "CardSets":
        return CardSets(self.keys[index], self.masks[index], self.size)

    def __len__(self) -> int:
        return len(self.keys)

    def avoid(self, other: "CardSets") -> NDArray[np.bool_]:
        """Where the two have no card in common."""
        apart: NDArray[np.bool_] = self.masks & other.masks == 0
        return apart

    def ranks(self) -> Ranks:
        """For sets of five to seven. A set that was given a card twice gets any rank."""
        keys = self.keys.reshape(-1)
        ranks = _value_table(self.size)[0].take(keys & _SUM, mode="clip")
        flags = keys + _HEAD_START
        flags &= _FLUSH_FLAGS
        flushes = np.flatnonzero(flags != 0)
        nibble_start = np.bitwise_count(flags[flushes] - 1) - (_SUM_BITS + 3)
        lanes = self.masks.reshape(-1)[flushes] >> nibble_start * (LANE // 4)
        ranks[flushes] = _flush_table()[lanes & _ONE_SUIT]
        return ranks.reshape(self.keys.shape)


def rank_many(hands: NDArray[np.integer[Any]]) -> Ranks:
    """Rank each row of five to seven cards."""
    rows = np.ascontiguousarray(hands, np.uint8)
    ranks = np.empty(len(rows), np.uint16)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        sets = _sets_of_bytes(rows[start : start + _ROWS_AT_ONCE])
        different = np.bitwise_count(sets.masks)
        if different.min() < sets.size:
            row = start + int(np.argmax(different < sets.size))
            raise RailbirdError(f"row {row} repeats a card: {' '.join(names_of(rows[row]))}")
        ranks[start : start + _ROWS_AT_ONCE] = sets.ranks()
    return ranks


@cache
def subsets(count: int, size: int) -> Integers:
    """Every ascending row of `size` different numbers below `count`."""
    if size == 0:
        return np.zeros((1, 0), np.int64)
    flat = np.fromiter(chain.from_iterable(combinations(range(count), size)), np.int64)
    return flat.reshape(-1, size)


def _sets_of_bytes(rows: NDArray[np.uint8]) -> CardSets:
    """`CardSets.of`, in a quarter of the look-ups: each gives the key and mask of two cards."""
    (of_one, of_two), size = _keys_and_masks(), rows.shape[1]
    first, *others = rows[:, : size - size % 2].view("<u2").T
    sums, term = np.empty((2, len(rows), 2), np.int64)
    of_two.take(first.astype(np.intp), 0, sums, "wrap")
    for pair in others:
        sums += of_two.take(pair.astype(np.intp), 0, term, "wrap")
    if size % 2:
        sums += of_one.take(rows[:, -1].astype(np.intp), 0, term, "wrap")
    return CardSets(sums[:, 0].copy(), sums[:, 1], size)


@cache
def _keys_and_masks() -> tuple[Integers, Integers]:
    """Of one card, and of two neighbouring bytes read as one number."""
    of_one = np.column_stack([CARD_KEYS, CARD_MASKS])
    of_two = np.zeros((len(NAMES), 256, 2), np.int64)
    of_two[:, : len(NAMES)] = of_one[:, None] + of_one
    return of_one, of_two.reshape(-1, 2)


@cache
def _value_table(size: int) -> tuple[Ranks, NDArray[np.int8]]:
    """Ranks by sum, and how many cards of each value every hand of this size has."""
    one_more = np.eye(len(RANKS), dtype=np.int8)
    if size == 5:
        hands = [h for h in combinations_with_replacement(range(len(RANKS)), 5) if h[0] != h[4]]
        counts = one_more[hands].sum(1, dtype=np.int8)
        # Taking the suits in turn gives neither a flush nor a card twice.
        named = ([RANKS[value] + SUITS[at % 4] for at, value in enumerate(h)] for h in hands)
        ranks = np.array([rank_hand(cards).rank for cards in named], np.uint16)
        sums = counts @ VALUE_KEYS
    else:
        smaller, counts = _value_table(size - 1)
        hand, value = np.nonzero(counts < len(SUITS))
        sums = (counts @ VALUE_KEYS)[hand]
        ranks, sums = smaller[sums], sums + VALUE_KEYS[value]
        different = np.unique(sums, return_index=True)[1]
        counts = counts[hand[different]] + one_more[value[different]]
    table = np.zeros(sums.max() + 1, np.uint16)
    np.maximum.at(table, sums, ranks)
    return table, counts


@cache
def _flush_table() -> Ranks:
    table = np.zeros(_ONE_SUIT + 1, np.uint16)
    for values in combinations(range(len(RANKS)), 5):
        cards = [RANKS[value] + SUITS[0] for value in values]
        table[sum(1 << value for value in values)] = rank_hand(cards).rank
    # Every larger set takes the best rank among its subsets.
    for value in range(len(RANKS)):
        halves = table.reshape(-1, 2, 1 << value)
        np.maximum(halves[:, 0], halves[:, 1], out=halves[:, 1])
    return table
