import random

import pytest

from harness.reducer.dealer import blind_order, deal_hands
from pipeline.poker.betting import Betting, IllegalMoveError, Kind, Move, Street
from pipeline.poker.pots import settle
from pipeline.poker.ranks import rank_hand
from pipeline.poker.rules import HouseRules


def start(*stacks, small=50, **rules):
    return Betting.start(list(enumerate(stacks, 1)), small, 2 * small, HouseRules(**rules))[0]


def play(state, *steps):
    """Steps are `fold`, `call` (which also checks) or an amount to raise to."""
    for step in steps:
        state = state.collect() if state.turn is None else state
        if isinstance(step, int):
            state, _ = state.raise_to(step)
        else:
            state, _ = state.fold() if step == "fold" else state.check_or_call()
    return state


@pytest.mark.slow
def test_hands_dealt_by_pokerkit_replay_to_its_stacks():
    for hand in deal_hands(random.Random(1), 300):
        stacks = {seat["seat"]: seat["stack"] for seat in hand["seats"]}
        order = [(seat, stacks[seat]) for seat in blind_order(list(stacks), hand["button"])]
        state, _ = Betting.start(order, hand["small_blind"], hand["big_blind"], HouseRules())
        for a in hand["actions"][2:]:
            move = Move(Street(a["street"]), a["seat"], Kind(a["kind"]), a["chips"], a["all_in"])
            state = state.play(move)
        shown = [seat for seat in hand["seats"] if seat["cards"]]
        ranks = {s["seat"]: rank_hand(s["cards"] + hand["board"]).rank for s in shown}
        assert state.is_over
        assert settle(state, ranks).stacks == {s["seat"]: s["final_stack"] for s in hand["seats"]}


def test_heads_up_the_small_blind_acts_first_and_then_last():
    state = start(1000, 1000)
    assert state.actor.seat == 1
    assert play(state, "call", "call").collect().actor.seat == 2


def test_callers_pay_the_full_big_blind_when_it_is_short():
    assert start(1000, 30, 1000).check_or_call()[1].chips == 100


def test_a_small_blind_that_covers_a_short_big_blind_has_no_turn():
    assert start(1000, 30).is_over
    assert start(1000, 70).check_or_call()[1].chips == 50


def test_a_player_may_raise_when_nobody_can_call():
    assert play(start(1000, 1000, 300), 300, "fold").raise_range() == range(500, 1001)


def test_a_raise_must_be_as_large_as_the_last():
    with pytest.raises(IllegalMoveError):
        play(start(1000, 1000, 1000), 300, 499)


@pytest.mark.parametrize("reopens", [False, True])
def test_a_short_all_in_reopens_the_betting_only_by_house_rule(reopens):
    state = play(start(350, 1000, 1000, short_all_in_reopens=reopens), 300, 350, "call")
    assert bool(state.raise_range()) is reopens


def test_side_pots_go_to_the_best_hand_that_paid_into_them():
    state = play(start(200, 500, 900, 2000), 900, 2000, "call", "call")
    result = settle(state, {1: 40, 2: 30, 3: 20, 4: 10})
    assert [(award.eligible, award.shares) for award in result.awards] == [
        ((1, 2, 3, 4), {1: 800}),
        ((2, 3, 4), {2: 900}),
        ((3, 4), {3: 800}),
    ]
    assert result.returned == {4: 1100}


@pytest.mark.parametrize(("rule", "stacks"), [("per_pot", (1304, 1302)), ("pooled", (1303, 1303))])
def test_odd_chips_go_to_the_first_winner_left_of_the_button(rule, stacks):
    # The main pot is 5 x 101 and the side pot 2 x 798 + 505: both are odd.
    state = start(899, 899, 101, 101, 606, odd_chips=rule)
    state = play(state, 101, "call", 606, "call", "call", 293, "call")
    result = settle(state, {1: 9, 2: 9, 3: 1, 4: 1, 5: 1})
    assert (result.stacks[1], result.stacks[2]) == stacks


def test_a_contested_pot_needs_a_shown_hand():
    assert settle(play(start(100, 100), "call"), {}) is None
