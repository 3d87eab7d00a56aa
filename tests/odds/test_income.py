from collections import Counter

import pytest
from pytest import approx

from pipeline.odds.income import SKLANSKY_GROUPS
from railbird import RailbirdError, odds

REFERENCE = {
    "AA": {2: 704.1, 4: 1553, 7: 2048, 10: 2108},
    "AKs": {2: 340.9, 4: 657, 7: 939, 10: 1069},
    "22": {2: 6.7, 4: -124, 7: -10, 10: 192},
    "72o": {2: -308.3, 4: -430, 7: -498, 10: -521},
    "32o": {2: -353.9, 4: -442, 7: -460, 10: -444},
}


def group(number):
    return {hand for hand, its_own in SKLANSKY_GROUPS.items() if its_own == number}


@pytest.mark.slow
def test_rates_match_the_reference_roll_outs():
    rows = odds.income_rates(",".join(REFERENCE), [2, 4, 7, 10], deals=1_500_000)
    assert {row.hand: row.rates for row in rows} == {
        hand: approx(rates, abs=10) for hand, rates in REFERENCE.items()
    }
    # A share of about 0.31 that is nearly always all or nothing.
    assert rows[0].errors[10] == approx(10_000 * (0.31 * 0.69 / 1_500_000) ** 0.5, rel=0.02)


@pytest.mark.slow
def test_seven_handed_rates_rediscover_the_first_groups():
    rows = sorted(odds.income_rates(players=[7]), key=lambda row: -row.rates[7])
    order = [row.hand for row in rows]
    assert (len(order), order[-1]) == (169, "72o")
    assert sum(row.rates[7] >= 0 for row in rows) in (88, 89)
    assert set(order[:5]) == group(1) == {"AA", "KK", "QQ", "JJ", "AKs"}
    assert set(order[5:10]) == group(2) == {"TT", "AQs", "AJs", "KQs", "AKo"}
    assert set(order[10:16]) == group(3) - {"JTs"} | {"KTs"}
    assert Counter(row.group for row in rows)[4] == 8


@pytest.mark.parametrize("options", [{"players": [11]}, {"players": []}, {"deals": 10**9}])
def test_limits_are_stated(options):
    with pytest.raises(RailbirdError, match=r"2 to 10 players|deals must be"):
        odds.income_rates(**options)
