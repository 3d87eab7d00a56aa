"""Who takes what at a showdown, and the exact equity of players who are all in."""

from collections.abc import Collection, Sequence

import numpy as np

from glyphs.errors import RailbirdError
from pipeline.odds.boards import distinct_boards, every_runout
from pipeline.odds.cards import FULL_BOARD, Cards, live_cards, require_deal
from pipeline.odds.evaluator import CardSets, Floats, Integers, Ranks


def all_in_equity(
    holes: Sequence[Cards],
    board: Cards = (),
    pots: Sequence[Collection[int]] | None = None,
    dead: Cards = (),
) -> Floats:
    """Each player's exact share of each pot: a row for each pot, a column for each player.

    A pot is the places in `holes` of the players who can win it; by default there is one, for all.
    """
    require_deal(holes, board, dead)
    require_enough_cards(len(holes), dead)
    everyone = range(len(holes))
    contests = [sorted(set(pot)) for pot in ([everyone] if pots is None else pots)]
    if not holes or not all(pot and set(pot) <= set(everyone) for pot in contests):
        raise RailbirdError("every pot needs players, and each of them needs cards")
    ranks, counts = showdowns(np.array(holes), board, dead)
    shares = np.zeros((len(contests), len(holes)))
    for row, players in zip(shares, contests, strict=True):
        row[players] = tally(ranks[players], counts)[0] / counts.sum()
    return shares


def require_enough_cards(players: int, dead: Cards) -> None:
    if len(live_cards(dead)) < 2 * players + FULL_BOARD:
        raise RailbirdError(f"{len(dead)} dead cards leave too few for {players} hands and a board")


def showdowns(holes: Integers, board: Cards, dead: Cards) -> tuple[Ranks, Floats]:
    """Each player's rank on every finished board, and how many real boards each stands for."""
    if len(board):
        boards = every_runout(board, [*holes.flat, *dead])
        counts = np.ones(len(boards))
    else:
        boards, counts = distinct_boards(holes, dead)
    return np.array([(boards + CardSets.of(hole)).ranks() for hole in holes]), counts


def tally(ranks: Ranks, weights: Floats) -> Floats:
    """Three weighted sums for each row of ranks: pot shares, outright wins and ties."""
    best = ranks == ranks.max(0)
    winners = best.sum(0, dtype=np.uint8)
    alone = weights * (winners == 1)
    sums: Floats = np.array([weights / winners, alone, weights - alone]) @ best.T.astype(float)
    return sums
