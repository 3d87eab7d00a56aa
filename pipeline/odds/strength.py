"""Hand strength and potential of one hand, after Billings, Davidson, Schaeffer and Szafron."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from glyphs.errors import RailbirdError
from pipeline.odds.cards import FULL_BOARD, MOST_PLAYERS, Cards, live_cards, require_deal
from pipeline.odds.evaluator import BATCH, CardSets, Floats, Integers, Ranks, subsets
from pipeline.odds.ranges import HOLDING_SETS

AHEAD, TIED, BEHIND = range(3)


@dataclass(frozen=True, slots=True)
class Strength:
    """With several opponents, the counts and potentials are against their average range."""

    ahead: float
    """The weight of the opponent's holdings that this hand beats now; for any hand, their count."""
    tied: float
    behind: float
    hs: float
    """The chance of being ahead of every opponent now. A tie counts half."""
    ppot: float
    """The chance that a hand that is behind gets ahead."""
    npot: float
    """The chance that a hand that is ahead falls behind."""
    ehs: float
    """hs x (1 - npot) + (1 - hs) x ppot"""
    ehs_optimistic: float
    """The same without npot, as Poki uses it to bet."""
    cards_ahead: int
    table: tuple[tuple[float, ...], ...]
    """The weight of the cases that are ahead, tied and behind now (rows) and later (columns)."""


def strength(
    hole: Cards, board: Cards, against: int | Sequence[Floats] = 1, cards_ahead: int = 2
) -> Strength:
    """Enumerate against so many random opponents, or against a range for each.

    `cards_ahead` is 0, 1 or 2, and stops at the river.
    """
    require_flop(board, hole)
    if cards_ahead not in (0, 1, 2):
        raise RailbirdError(f"potential looks 0, 1 or 2 cards ahead, not {cards_ahead}")
    cards_ahead = min(cards_ahead, FULL_BOARD - len(board))
    possible = HOLDING_SETS.avoid(CardSets.of([*hole, *board]))
    weights = _opponents(against, np.flatnonzero(possible))
    holdings, mine, shared = HOLDING_SETS[possible], CardSets.of([hole]), CardSets.of(board)
    lead = (mine + shared).ranks().astype(np.int64) - (holdings + shared).ranks()
    now = np.array([lead > 0, lead == 0, lead < 0], np.float64)

    totals = weights.sum(1)
    hs = float(np.prod(weights @ (now[AHEAD] + now[TIED] / 2) / totals))
    field = (weights * (totals.mean() / totals)[:, None]).mean(0)
    later = _outcomes(hole, board, holdings, cards_ahead) if cards_ahead else now
    table = (now * field) @ later.T
    ppot, npot = _potential(table), _potential(table[::-1, ::-1])
    ahead, tied, behind = (now @ field).tolist()
    return Strength(
        ahead,
        tied,
        behind,
        hs,
        ppot,
        npot,
        ehs=hs * (1 - npot) + (1 - hs) * ppot,
        ehs_optimistic=hs + (1 - hs) * ppot,
        cards_ahead=cards_ahead,
        table=tuple(map(tuple, table.tolist())),
    )


def require_flop(board: Cards, *holes: Cards) -> None:
    if not len(board):
        raise RailbirdError("strength needs a board; before the flop, use equity or income rates")
    require_deal(holes, board)


def _opponents(against: int | Sequence[Floats], possible: Integers) -> Floats:
    count = against if isinstance(against, int) else len(against)
    if not 1 <= count < MOST_PLAYERS:
        raise RailbirdError(f"there can be 1 to {MOST_PLAYERS - 1} opponents, not {count}")
    if isinstance(against, int):
        return np.ones((count, len(possible)))
    weights = np.array(against, np.float64)[:, possible]
    for place, row in enumerate(weights, start=1):
        if not row.any():
            raise RailbirdError(f"range {place} cannot be dealt: the cards it needs are elsewhere")
    return weights


def _potential(table: Floats) -> float:
    gained = table[BEHIND, AHEAD] + (table[BEHIND, TIED] + table[TIED, AHEAD]) / 2
    return float(gained / (table[BEHIND].sum() + table[TIED].sum() / 2)) if gained else 0.0


def _outcomes(hole: Cards, board: Cards, holdings: CardSets, cards_ahead: int) -> Floats:
    """For each holding, on how many runouts the hand ends ahead of it, tied and behind."""
    live, shared = live_cards(hole, board), CardSets.of(board)
    if cards_ahead == 1:
        runouts = CardSets.of(np.array(live)[:, None])
        theirs = (holdings[:, None] + (runouts + shared)).ranks() * holdings[:, None].avoid(runouts)
    else:
        runouts = holdings
        theirs = _two_cards_on(shared, holdings, len(live))
    mine = (runouts + shared + CardSets.of(hole)).ranks()
    # A runout that needs one of the holding's cards has rank 0, and so is in neither sum.
    behind = (theirs > mine).sum(1, dtype=np.uint16)
    tied = (theirs == mine).sum(1, dtype=np.uint16)
    return np.array([comb(len(live) - 2, cards_ahead) - tied - behind, tied, behind], np.float64)


def _two_cards_on(flop: CardSets, pairs: CardSets, live: int) -> Ranks:
    """The rank of each holding on each runout. Four cards split six ways, and are ranked once."""
    lower, upper, splits = _fours(live)
    with_flop, ranks = pairs + flop, np.zeros(len(lower) + 1, np.uint16)
    for start in range(0, len(lower), BATCH):
        part = slice(start, start + BATCH)
        ranks[:-1][part] = (with_flop[lower[part]] + pairs[upper[part]]).ranks()
    return ranks.take(splits, mode="wrap")


@cache
def _fours(live: int) -> tuple[Integers, Integers, Integers]:
    """Each set of four cards as two pairs, and for any two pairs the place of their set.

    Pairs that share a card get the place after the last set.
    """
    pairs = subsets(live, 2)
    place = np.zeros((live, live), np.int64)
    place[*pairs.T] = np.arange(len(pairs))
    lower, upper = np.nonzero(pairs[:, 1, None] < pairs[:, 0])
    cards = (*pairs[lower].T, *pairs[upper].T)
    halves = [place[first, second] for first, second in combinations(cards, 2)]
    splits = np.full((len(pairs), len(pairs)), len(lower))
    for held, dealt in zip(halves, reversed(halves), strict=True):
        splits[held, dealt] = np.arange(len(lower))
    return lower.copy(), upper.copy(), splits
