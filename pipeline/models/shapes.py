"""A range in a few figures that a player can take in."""

from itertools import groupby

import numpy as np

from pipeline.models.groups import STRONG_DRAW, draws
from pipeline.odds.evaluator import CardSets, Floats
from pipeline.odds.ranges import CLASS_OF, CLASSES, HOLDING_SETS, HOLDINGS
from pipeline.poker.cards import RANKS, SUITS

MADE_HANDS = ("two pair+", "top pair", "lower pair", "draw", "nothing")

_CORE = 0.5  # of the greatest weight
_LOWEST_STRAIGHT = 5854  # by rank


def width(weights: Floats) -> float:
    """The effective share of the possible holdings: that of an even range as concentrated."""
    chances = weights[weights > 0] / weights.sum()
    return float(1 / (chances @ chances) / len(chances))


def class_weights(weights: Floats) -> Floats:
    """The mean of each class over its possible holdings, with the greatest at 1."""
    means = np.bincount(CLASS_OF, weights) / np.bincount(CLASS_OF, weights > 0).clip(1)
    scaled: Floats = means / means.max()
    return scaled


def core(classes: Floats) -> str:
    """The classes that have at least half of the greatest weight, as `parse_range` reads them."""
    chosen = {CLASSES[place] for place in np.flatnonzero(classes >= _CORE * classes.max())}
    if len(chosen) == len(CLASSES):
        return "random"
    down = RANKS[::-1]
    ladders = [[rank * 2 for rank in down]] + [
        [high + low + suits for low in down[at + 1 :]]
        for at, high in enumerate(down)
        for suits in "so"
    ]
    terms = []
    for ladder in ladders:
        for is_chosen, rungs in groupby(ladder, chosen.__contains__):
            top, *rest = rungs
            if is_chosen and rest:
                terms.append(f"{rest[-1]}+" if top == ladder[0] else f"{top}-{rest[-1]}")
            elif is_chosen:
                terms.append(top)
    return " ".join(terms)


def made_hands(weights: Floats, board: tuple[int, ...]) -> dict[str, float]:
    """The shares of `MADE_HANDS`. What is wholly on the board does not count."""
    values, shared = HOLDINGS // len(SUITS), np.array(board) // len(SUITS)
    matches = (values[:, :, None] == shared).sum((1, 2))
    pocket = values[:, 0] == values[:, 1]
    own_rank = CardSets.of([board]).ranks()[0] if len(board) == 5 else 0
    ranks = (HOLDING_SETS + CardSets.of(board)).ranks()
    tests = [
        (matches >= 2) | ((ranks >= _LOWEST_STRAIGHT) & (ranks > own_rank)),
        (values == shared.max()).any(1) | (pocket & (values[:, 0] > shared.max())),
        pocket | (matches > 0),
        draws(board) == STRONG_DRAW,
    ]
    kinds = np.select(tests, list(range(len(tests))), len(tests))
    shares = np.bincount(kinds, weights, len(MADE_HANDS)) / weights.sum()
    return dict(zip(MADE_HANDS, shares.tolist(), strict=True))
