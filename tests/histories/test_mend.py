"""Records as Railbird 0.1.0 stored them."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest
from msgspec.structs import replace

from pipeline.poker.records import Pot, Share, Source, Tournament
from pipeline.store.write.repair_v1 import mended
from tests.histories.cases import CASES, PLAIN
from tests.histories.test_pots import BOTH_POTS, FOLDED_ALL_IN, shares
from tests.histories.texts import computer_in, one


def test_a_rake_that_was_spread_over_both_pots_goes_back_to_the_main_pot():
    right = one(BOTH_POTS)
    spread = zip(right.pots, ("58.50", "39"), strict=True)
    pots = tuple(replace(pot, winners=(Share(2, Decimal(won)),)) for pot, won in spread)
    hand = mended(replace(right, pots=pots))
    assert shares(hand) == [["57.50"], ["40"]]
    assert replace(hand, repairs=()) == right


def test_the_pot_that_an_absent_all_in_player_closed_is_set_apart():
    right, whole = one(FOLDED_ALL_IN), Decimal("21.50")
    assert mended(replace(right, pots=(Pot(whole, (1, 3), (Share(1, whole),)),))) == right


def test_right_hands_stay_as_they_are():
    hands = [one(text) for text, _ in CASES.values()] + [one(BOTH_POTS), one(PLAIN[:400])]
    assert list(map(mended, hands)) == hands


def test_ggpoker_times_move_from_eastern_to_the_computers_zone():
    hand = replace(one(PLAIN), site="GGPoker")  # at noon
    with computer_in("JST-9"):
        assert mended(hand).time == datetime(2026, 7, 1, 3, tzinfo=UTC)
        assert mended(replace(hand, source=Source.SCREEN)).time == hand.time


@pytest.mark.parametrize(("stored", "right"), [("M-17:", None), ("$33", "$33"), ("$10K", None)])
def test_an_events_code_is_no_buy_in(stored, right):
    hand = replace(one(PLAIN), site="GGPoker", tournament=Tournament("7", stored, "1"))
    assert mended(hand).tournament == Tournament("7", right, "1")


def test_open_hand_historys_code_for_play_money_is_no_currency():
    assert mended(replace(one(PLAIN), source=Source.OHH, currency="XPM")).currency == "play"
