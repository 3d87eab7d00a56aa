from itertools import combinations

import numpy as np
import pytest

from pipeline.odds.evaluator import CardSets, subsets
from pipeline.poker.ranks import rank_hand
from railbird import RailbirdError, odds
from tests.odds import oracle

FIVE_CARD_HANDS = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 36, 4]
FIVE_CARD_RANKS = [1277, 2860, 858, 858, 10, 1277, 156, 156, 9, 1]
SEVEN_CARD_RANKS = [407, 1470, 763, 575, 10, 1277, 156, 156, 9, 1]


def by_category(counts):
    """Ranks are dense, so the number of ranks in each category says where each begins."""
    return np.add.reduceat(counts[1:], np.cumsum([0, *FIVE_CARD_RANKS[:-1]])).tolist()


@pytest.mark.slow
def test_all_five_card_hands_fall_into_the_known_categories():
    hands = subsets.__wrapped__(52, 5)
    ranks = odds.rank_many(hands)
    distinct, examples = np.unique(ranks, return_index=True)
    rankings = [rank_hand([odds.DECK[card] for card in hand]) for hand in hands[examples]]
    assert [ranking.rank for ranking in rankings] == distinct.tolist() == list(range(1, 7463))
    categories = [ranking.category for ranking in rankings]
    assert [categories.count(one) for one in dict.fromkeys(categories)] == FIVE_CARD_RANKS
    assert by_category(np.bincount(ranks)) == FIVE_CARD_HANDS


@pytest.mark.parametrize("size", [6, 7])
def test_every_set_of_values_and_every_flush_ranks_as_in_phevaluator(size):
    values = subsets.__wrapped__(12 + size, size) - np.arange(size)
    values = values[(values[:, 4:] != values[:, :-4]).all(1)]
    hands = [*(values * 4 + np.arange(size) % 4).tolist()]
    for length in range(5, size + 1):
        for suited in combinations(range(3, 52, 4), length):
            hands.append([*suited, *(card - 1 for card in suited[: size - length])])
    ranks = odds.rank_many(hands)
    assert ranks.tolist() == [oracle.rank(*hand) for hand in hands]
    if size == 7:
        assert by_category((np.bincount(ranks) > 0).astype(int)) == SEVEN_CARD_RANKS


@pytest.mark.slow
@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize("deck", [range(52), range(0, 52, 2), range(1, 52, 2), range(32, 52)])
def test_random_hands_rank_as_in_phevaluator(size, deck):
    hands = np.random.default_rng(size).permuted(np.tile(deck, (17_000, 1)), axis=1)[:, :size]
    expected = [oracle.rank(*hand) for hand in hands.tolist()]
    assert odds.rank_many(hands).tolist() == expected
    assert (CardSets.of(hands[:, :2]) + CardSets.of(hands[:, 2:])).ranks().tolist() == expected


@pytest.mark.parametrize(("one", "other"), list(combinations(range(7), 2)))
def test_a_repeat_is_found_in_any_two_places(one, other):
    hands = np.tile(np.arange(7), (40_000, 1))
    hands[39_999, one] = hands[39_999, other]
    with pytest.raises(RailbirdError, match="row 39999 repeats"):
        odds.rank_many(hands)


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        ([[0, 1, 2, 3]], "five, six or seven"),
        ([[0, 1, 2, 3, 52]], "0 to 51"),
        ([[0, 1, 2, 3, -1]], "0 to 51"),
        ([[0, 1, 2, 3, 4.5]], "whole numbers"),
        ([[0, 1, 2, 3, 4], [0]], "rows of"),
        ([[0, 1, 2, 3, 4], [51, 1, 2, 3, 51]], "row 1 repeats a card: As 2d 2h 2s As"),
    ],
)
def test_rows_that_are_not_hands_are_refused(hands, message):
    with pytest.raises(RailbirdError, match=message):
        odds.rank_many(hands)
