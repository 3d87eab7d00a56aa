from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from pipeline.odds.cards import parse_cards
from pipeline.odds.holdings import all_strengths
from railbird import RailbirdError, odds
from tests.odds import oracle


def six_places(*values):
    return approx(values, abs=5e-7)


def test_the_example_of_billings_two_cards_ahead():
    result = odds.strength("A♦Q♣", "J♥4♣3♥")
    assert (result.ahead, result.tied, result.behind) == (628, 9, 444)
    assert result.table == ((449005, 3211, 169504), (0, 8370, 540), (91981, 1036, 346543))
    assert (result.hs, result.ppot, result.npot) == six_places(0.585106, 0.208324, 0.273693)
    assert (result.ehs, result.ehs_optimistic) == six_places(0.511399, 0.671539)


def test_the_example_of_billings_one_card_ahead():
    result = odds.strength("AdQc", "Jh4c3h", cards_ahead=1)
    assert result.table == ((24126, 0, 4134), (0, 396, 9), (2186, 0, 17794))
    assert (result.ppot, result.npot) == six_places(0.108312, 0.145402)
    assert (result.ehs, result.ehs_optimistic) == six_places(0.544969, 0.630044)


def test_the_draw_of_papp():
    result = odds.strength("8d7d", "9d6c2d")
    assert (result.ahead, result.tied, result.behind) == (120, 9, 952)
    assert (result.hs, result.ppot, result.npot) == six_places(0.115171, 0.621491, 0.116636)


def test_strength_against_several_is_the_product():
    def hs(against):
        return odds.strength("AdQc", "Jh4c3h", against, cards_ahead=0).hs

    assert hs(5) == approx(0.068576, abs=5e-7)
    assert hs(["KQ,JJ", "T9s,33:0.5"]) == approx(12 / 15 * 4 / 5.5)


def test_the_look_ahead_stops_at_the_river():
    assert np.sum(odds.strength("8d7d", "9d6c2dKs").table) == 45_540
    river = odds.strength("8d7d", "9d6c2dKs5h")
    assert (river.ppot, river.npot, river.ehs) == (0, 0, river.hs)


def test_the_nuts_have_no_potential():
    result = odds.strength("AsKs", "QsJsTs")
    assert (result.hs, result.ppot, result.npot, result.ehs) == (1, 0, 0, 1)


@pytest.mark.parametrize(("board", "cards_ahead"), [("Jh 4h 3h", 2), ("Jh 4h 4c Td", 1)])
def test_a_weighted_range_counts_each_case_by_its_weight(board, cards_ahead):
    hole, board, weights = ["Ah", "Qc"], board.split(), odds.parse_range("AQ:0.3,JJ,65s:0.7")
    table = np.zeros((3, 3))
    for name, weight in zip(odds.HOLDINGS, weights, strict=True):
        theirs = [name[:2], name[2:]]
        if weight and not set(theirs) & {*hole, *board}:
            for runout in combinations(oracle.rest(*hole, *board, *theirs), cards_ahead):
                now, later = (
                    1 - np.sign(oracle.rank(*hole, *cards) - oracle.rank(*theirs, *cards))
                    for cards in (board, [*board, *runout])
                )
                table[now, later] += weight
    assert np.array(odds.strength(hole, board, weights).table) == approx(table)


@pytest.mark.slow
@pytest.mark.parametrize(
    "board", ["Jh4c3h", "9s8s2s", "KdKcKh", "Ah7c2d", "Th9h2c2d", "5s6s7s8s", "AhKh2h7c7d"]
)
@pytest.mark.parametrize("narrow", [False, True])
def test_all_holdings_at_once_agree_with_each_alone(board, narrow):
    rng = np.random.default_rng(1)
    weights = odds.parse_range("QQ,A5s:0.3") if narrow else rng.random(1326)
    together = np.array(odds.potentials(board, weights))
    assert all_strengths(parse_cards(board), weights) == approx(together[0])
    for at in range(0, 1326, 11):
        hole = odds.HOLDINGS[at]
        expected = (0, 0, 0, 0)
        if hole[:2] not in board and hole[2:] not in board:
            alone = odds.strength(hole, board, [weights], cards_ahead=1)
            expected = (alone.hs, alone.ppot, alone.npot, alone.ehs)
        assert together[:, at] == approx(expected, abs=1e-5), hole


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("AdQc", ""), "needs a board"),
        (("AdQc", "Ad4c3h"), "repeated card: Ad"),
        (("Ad", "Jh4c3h"), "two cards, not 1"),
        (("AdQc", "Jh4c3h", 10), "1 to 9 opponents"),
        (("AdQc", "Jh4c3h", "AdKd"), "range 1 cannot be dealt"),
    ],
)
def test_impossible_questions_are_refused(arguments, message):
    with pytest.raises(RailbirdError, match=message):
        odds.strength(*arguments)
