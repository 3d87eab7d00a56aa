"""The replayer's steps and a player's intervals, against figures worked out by hand."""

import pytest

from tests.histories.cases import CASES, PLAIN
from tests.histories.texts import one


@pytest.fixture
def steps(stocked, site):
    def of(text):
        stocked([one(text)])
        return site.get("api/hands/1234567")["steps"]

    return of


def chips(step, key):
    return [float(seat[key]) for seat in step["seats"].values()]


def test_a_hand_is_replayed_from_the_blinds_to_the_raked_result(steps):
    first, *_, call, showdown, result = found = steps(PLAIN)
    assert (first["pot"], chips(first, "stack"), chips(first, "bet")) == (
        "3",
        [99, 98, 100],
        [1, 2, 0],
    )
    deals = [(len(step["board"]), step["pot"]) for step in found if step["kind"] == "deal"]
    assert deals == [(0, "3"), (3, "13"), (4, "29"), (5, "29")]
    assert (call["to_call"], call["pot_odds"]) == ("10", pytest.approx(10 / 49))
    assert [seat["is_out"] for seat in showdown["seats"].values()] == [True, False, False]
    assert (chips(showdown, "stack"), chips(result, "stack")) == ([99, 76, 76], [99, 123, 76])


def test_a_short_big_blind_is_called_in_full_and_a_fold_by_the_house_is_no_decision(steps, site):
    found = steps(CASES["an absent big blind who is all in, and folded"][0])
    assert found[1]["to_call"] == "2"
    actions = [step for step in found if step["action"]]
    assert [step["decision"] for step in actions] == [0, 1, None, 2, 3]
    reviewed = site.get("api/hands/1234567/review")["steps"]
    assert [step["action"] for step in reviewed] == [
        step["action"] for step in actions if step["decision"] is not None
    ]
    assert found[-1]["pot"] == "9.50"  # without the bet that nobody called


def test_a_partial_hand_stops_where_its_actions_do(steps):
    *_, last = steps(PLAIN.replace("B: calls $8", "B: calls $7"))
    assert last["kind"] != "result"
    assert (last["pot"], chips(last, "stack")) == ("21", [99, 94, 86])


def test_every_statistic_has_a_label_and_every_share_an_interval(stocked, site):
    stocked([one(PLAIN)])
    player, labels = site.get("api/player", name="C"), site.get("api/labels")
    labelled = {name for group in labels["statistics"].values() for name in group}
    assert labelled == set(player["overall"]["stats"]) == {"af", *player["intervals"]}
    # Wilson's lower bound for one of one is 1 / (1 + z²).
    assert player["intervals"]["pfr"] == pytest.approx([1 / (1 + 1.96**2), 1], abs=1e-4)
    assert player["intervals"]["four_bet"] is None
