"""Every holding's rank on the same finished boards, for questions about several whole ranges."""

import numpy as np
from numpy.typing import NDArray

from pipeline.odds.boards import every_runout
from pipeline.odds.cards import FULL_BOARD, NAMES, Cards, live_cards
from pipeline.odds.evaluator import BATCH, CardSets, Floats
from pipeline.odds.ranges import HOLDING_SETS, holding_index, without

_AT_ONCE = BATCH // len(HOLDING_SETS)  # boards

# One who ties with k others takes 1/(k + 1), the integral of t**k from 0 to 1. Gauss's three points
# give it exactly for up to six players who tie, and within 2% of it for ten.
_POINTS, _POINT_WEIGHTS = np.polynomial.legendre.leggauss(3)
_TIE_CREDITS, _TIE_WEIGHTS = (_POINTS + 1) / 2, _POINT_WEIGHTS / 2


class Runouts:
    """All the ways to finish a board or, if there are more than `most`, a fixed sample of them."""

    def __init__(self, board: Cards, most: int) -> None:
        self.board = board
        boards = every_runout(board, ()) if len(board) else None
        if boards is None or len(boards) > most:
            boards = _sample(board, most)
        parts = [boards[at : at + _AT_ONCE, None] for at in range(0, len(boards), _AT_ONCE)]
        self.ranks = np.vstack([(b + HOLDING_SETS).ranks() * b.avoid(HOLDING_SETS) for b in parts])
        """A row for each board; 0 where a holding needs one of its cards."""

    def odds(self, opponents: int) -> Floats:
        """Each holding's chance of beating so many random hands, if none blocked another."""
        sums = np.zeros(len(HOLDING_SETS))
        for at in range(0, len(self.ranks), _AT_ONCE):
            ranks = self.ranks[at : at + _AT_ONCE]
            level = (np.bincount(ranks.ravel()) > 0).cumsum() - 1
            rows, width = len(ranks), int(level[-1]) + 1
            cells = level.take(ranks) + width * np.arange(rows)[:, None]
            counts = np.bincount(cells.ravel(), minlength=rows * width).reshape(rows, width)
            counts[:, 0] = 0
            beaten = (counts.cumsum(1) - counts / 2) / counts[0].sum()
            sums += (beaten**opponents).take(cells).sum(0)
        odds: Floats = sums / np.count_nonzero(self.ranks, axis=0).clip(1)
        return odds


class Contest:
    """One hand against ranges. Opponents block the board and that hand, but not one another."""

    def __init__(self, runouts: Runouts, hole: Cards) -> None:
        self._hole = hole
        mine = runouts.ranks[:, holding_index(hole)]
        theirs, mine = runouts.ranks[mine > 0], mine[mine > 0, None]
        cases = np.array([theirs > 0, theirs > mine, theirs == mine], np.float32)
        self._cases: NDArray[np.float32] = cases.reshape(-1, theirs.shape[1])

    def standings(self, ranges: Floats) -> tuple[Floats, Floats]:
        """For each range and board: its weight, and how much of that the hand gets past.

        The second has an axis in front for the credit given to ties, which `mean` takes away.
        """
        sums = self._cases @ without(ranges, self._hole).T.astype(np.float32)
        held, better, tied = sums.T.astype(np.float64).reshape(len(ranges), 3, -1).swapaxes(0, 1)
        return held, (held - better - np.multiply.outer(1 - _TIE_CREDITS, tied)).clip(0)

    @staticmethod
    def mean(products: Floats, held: Floats) -> float:
        """Over the boards, of a product of one standing for each opponent."""
        return float(_TIE_WEIGHTS @ products.sum(1) / held.prod(0).sum())

    def equity(self, ranges: Floats) -> float:
        """The hand's share of the pot, against a row of weights for each opponent."""
        held, passed = self.standings(ranges / ranges.sum(1, keepdims=True))
        return self.mean(passed.prod(1), held)


def _sample(board: Cards, count: int) -> CardSets:
    """Whole decks are dealt out, so that every card comes about equally often."""
    live, missing = np.array(live_cards(board)), FULL_BOARD - len(board)
    from_a_deck = len(live) // missing
    decks = np.tile(live, (-(-count // from_a_deck), 1))
    decks = np.random.default_rng([len(NAMES), *board]).permuted(decks, axis=1)
    return CardSets.of(decks[:, : from_a_deck * missing].reshape(-1, missing)) + CardSets.of(board)
