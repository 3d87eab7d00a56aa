import pytest

from pipeline.poker.rules import HouseRules
from pipeline.reducer.deal.deal import Deal
from pipeline.reducer.deal.levels import Level, remember, small_blinds

BOTH_SHORT = Deal(((1, 5), (2, 7), (3, 988)), 3, ((1, 5), (2, 7)))


def history(smalls):
    levels = []
    for number, small in enumerate(smalls, 1):
        levels = remember(levels, Level("1", number, small))
    return levels


@pytest.mark.parametrize(
    ("smalls", "expected"),
    [
        ([10, 10, 20], [20, 40]),
        ([10, 10, 20, 20, 40], [40]),
        ([10, 10, 20, 20, 40, 40], [80]),
        ([10, 10, 10, 20, 40, 40], [40, 80]),  # raised by the clock
        ([100, 200, 400], [500]),  # capped by the chips in play
    ],
)
def test_the_schedule_is_trusted_once_it_has_proved_itself(smalls, expected):
    number, rules = f"1-{len(smalls) + 1}", HouseRules(blind_levels="doubling")
    assert small_blinds(BOTH_SHORT, number, history(smalls), rules) == expected


def test_another_games_levels_say_nothing():
    rules = HouseRules(blind_levels="doubling")
    assert small_blinds(BOTH_SHORT, "2-6", history([10, 10, 20, 20, 40]), rules) == [5, 6, 1000]
