import random

import pytest
from phevaluator import evaluate_cards

from harness.reducer.dealer import DECK
from pipeline.poker.ranks import rank_hand


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize("deck", [DECK, DECK[:16] + DECK[-4:], DECK[::4] + DECK[1::4]])
def test_ranks_mirror_those_of_phevaluator(size, deck):
    rng = random.Random(size)
    for _ in range(1000):
        cards = rng.sample(deck, size)
        assert rank_hand(cards).rank == 7463 - evaluate_cards(*cards), cards


@pytest.mark.parametrize(
    ("cards", "category", "best"),
    [
        ("2c 4d 7h 9s Jc Kd 3s", "high card", "Kd Jc 9s 7h 4d"),
        ("2c 2d 7h 9s Jc Kd 3s", "pair", "2d 2c Kd Jc 9s"),
        ("2c 2d 7h 7s Jc Jd 3s", "two pair", "Jd Jc 7s 7h 3s"),
        ("2c 2d 2h 3s 4c", "three of a kind", "2h 2d 2c 4c 3s"),
        ("Ac 2d 3h 4s 5c Kd Ks", "straight", "5c 4s 3h 2d Ac"),
        ("Ac Kd Qh Js Tc", "straight", "Ac Kd Qh Js Tc"),
        ("Ah 9h 8h 7h 2h 6c 5d", "flush", "Ah 9h 8h 7h 2h"),
        ("3c 3d 3h 9s 9c 9d As", "full house", "9s 9d 9c 3h 3d"),
        ("3c 3d 3h 3s 9c 9d As", "four of a kind", "3s 3h 3d 3c As"),
        ("Ah 9h 8h 7h 6h 5h", "straight flush", "9h 8h 7h 6h 5h"),
        ("As Ks Qs Js Ts 9s", "royal flush", "As Ks Qs Js Ts"),
    ],
)
def test_the_best_five_are_named_with_kickers_last(cards, category, best):
    ranking = rank_hand(cards.split())
    assert (ranking.category, " ".join(ranking.best)) == (category, best)


@pytest.mark.parametrize("cards", ["As As Kd Qd Jd", "As Kd Qd Jd", "As Kd Qd Jd 1x"])
def test_impossible_hands_are_refused(cards):
    with pytest.raises(ValueError, match="different cards"):
        rank_hand(cards.split())
