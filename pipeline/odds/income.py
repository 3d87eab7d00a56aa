"""Pre-flop income rates by roll-out: everyone calls one bet, and the cards are dealt to the end."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, comb

import numpy as np

from glyphs.errors import RailbirdError
from pipeline.odds.cards import FULL_BOARD, MOST_PLAYERS, NAMES
from pipeline.odds.dealing import Decks
from pipeline.odds.evaluator import BATCH, CardSets, Floats, Ranks
from pipeline.odds.ranges import CLASS_OF, CLASSES, HOLDING_SETS, parse_range

TABLE_SIZES = tuple(range(2, MOST_PLAYERS + 1))
DEALS = 1_000_000
FEWEST_DEALS, MOST_DEALS = 1_000, 20_000_000

# From Sklansky and Malmuth. Reproductions of their list differ from the fifth group on.
_SKLANSKY = (
    "JJ+ AKs",
    "TT AQs AJs KQs AKo",
    "99 JTs QJs KJs ATs AQo",
    "T9s KQo 88 QTs 98s J9s AJo KTs",
    "77 87s Q9s T8s KJo QJo JTo 76s 97s A9s-A2s 65s",
    "66 ATo 55 86s KTo QTo 54s K9s J8s 75s",
    "44 J9o 64s T9o 53s 33 98o 43s 22 K8s-K2s T7s Q8s",
    "87o A9o Q9o 76o 42s 32s 96s 85s J8o J7s 65o 54o 74s K9o T8o",
)
SKLANSKY_GROUPS = {
    CLASSES[place]: group
    for group, hands in enumerate(_SKLANSKY, start=1)
    for place in CLASS_OF[parse_range(hands) > 0]
}


@dataclass(frozen=True, slots=True)
class Income:
    hand: str
    group: int | None
    """Sklansky's, from 1 (the best) to 8; None for a hand that he would not play."""
    rates: dict[int, float]
    """By the number of players: thousandths of a bet won in a hand, 1000 x (n x share - 1)."""
    errors: dict[int, float]
    """The standard error of each rate."""


def income_rates(
    hands: Sequence[str], players: Sequence[int], deals: int, seed: int | None
) -> list[Income]:
    """Roll out each of these classes about `deals` times, at tables of each size.

    All hands meet the same boards and opponents, and skip the deals that use their cards.
    """
    sizes = sorted(set(players))
    if not sizes or not set(sizes) <= set(TABLE_SIZES):
        raise RailbirdError(f"income rates are for 2 to {MOST_PLAYERS} players")
    if not FEWEST_DEALS <= deals <= MOST_DEALS:
        raise RailbirdError(f"deals must be from {FEWEST_DEALS:,} to {MOST_DEALS:,}")
    holes = [HOLDING_SETS[np.argmax(CLASSES.index(hand) == CLASS_OF)] for hand in hands]
    usable = comb(len(NAMES) - FULL_BOARD - 2 * (sizes[-1] - 1), 2) / len(HOLDING_SETS)
    rng, batch = np.random.default_rng(seed), min(BATCH, ceil(deals / usable))
    counts, (sums, squares) = np.zeros((len(hands), 1)), np.zeros((2, len(hands), len(sizes)))
    for _ in range(ceil(deals / usable / batch)):
        decks = Decks(rng, np.zeros(batch, np.int64))
        boards = decks.deal(FULL_BOARD)
        best, split = _opposition(decks, boards, sizes)
        for place, hole in enumerate(holes):
            free = decks.used & hole.masks == 0
            ranks = (boards + hole).ranks() * free
            counts[place] += np.count_nonzero(free)
            wins = np.array([np.count_nonzero(won) for won in ranks > best])
            ties = np.flatnonzero(ranks == best)
            size, share = ties // batch, split.take(ties)
            sums[place] += wins + np.bincount(size, share, len(sizes))
            squares[place] += wins + np.bincount(size, share**2, len(sizes))
    shares = sums / counts
    rates = 1000 * (shares * sizes - 1)
    errors = 1000 * np.sqrt((squares / counts - shares**2) / counts) * sizes

    def by_size(row: Floats) -> dict[int, float]:
        return dict(zip(sizes, row.tolist(), strict=True))

    return [
        Income(hand, SKLANSKY_GROUPS.get(hand), by_size(rate), by_size(error))
        for hand, rate, error in zip(hands, rates, errors, strict=True)
    ]


def _opposition(decks: Decks, boards: CardSets, sizes: Sequence[int]) -> tuple[Ranks, Floats]:
    """For each table size and deal: the opponents' best rank, and what a tie would win."""
    ranks = np.array([(decks.deal(2) + boards).ranks() for _ in range(sizes[-1] - 1)])
    best = np.array([ranks[: size - 1].max(0) for size in sizes])
    tied = [(ranks[: size - 1] == top).sum(0) for size, top in zip(sizes, best, strict=True)]
    return best, 1 / (np.array(tied) + 1)
