from collections import Counter
from itertools import combinations

import pytest

from pipeline.odds.cards import names_of, parse_cards
from pipeline.three_card_draw.rules import Prospect, discards, parse_class, prospect_of
from railbird import RailbirdError


def test_all_hands_fall_into_the_known_prospects():
    counts = Counter(prospect_of(hand)[0] for hand in combinations(range(52), 3))
    assert [counts[one] for one in Prospect] == [2880, 864, 2808, 9828, 3744, 1092, 780, 52, 52]


@pytest.mark.parametrize(
    ("hand", "first", "second"),
    [
        ("Kd 8c 3h", "Kd 8c 3h", "8c 3h"),
        ("Ad 8c 3h", "8c 3h", "8c 3h"),
        ("9d 8c 3h", "3h", "3h"),
        ("9d 8c 3c", "9d", "9d"),
        ("9d 9c 8c", "8c", "8c"),
        ("Kd Ac 2h", "", ""),
    ],
)
def test_the_strategy_changes_the_stated_cards(hand, first, second):
    thrown = [" ".join(names_of(discards(parse_cards(hand), turn))) for turn in (0, 1)]
    assert thrown == [first, second]


@pytest.mark.parametrize(
    ("typed", "kind"),
    [("2 aces", "two aces"), ("Straight_Flush", "straight flush"), ("As 10d A♥", "two aces")],
)
def test_a_class_is_named_or_shown(typed, kind):
    assert parse_class(typed) == kind


@pytest.mark.parametrize(("typed", "message"), [("quads", "neither a class"), ("AsKd", "not 2")])
def test_an_unknown_class_is_refused(typed, message):
    with pytest.raises(RailbirdError, match=message):
        parse_class(typed)
