from decimal import Decimal
from itertools import groupby, islice, pairwise

import pytest
from msgspec.structs import replace

from harness import casino
from pipeline.poker.records import Status
from railbird.practice.bots import bot_hands
from railbird.practice.scene import BACK
from railbird.practice.script import obstacle, scenes
from railbird.practice.sources import shared_out
from tests.histories.cases import BLINDS, CASES, PLAIN
from tests.histories.texts import one, stars


def case(name):
    return one(CASES[name][0])


def course(hand, shown):
    """The values that something takes in turn."""
    return [value for value, _ in groupby(map(shown, scenes([hand])))]


def amounts(text):
    return [Decimal(word) for word in text.split()]


def walk(seats, number):
    """A and B are in the blinds, and all fold."""
    others = [seat.split()[0] for seat in seats.split(", ")[2:]]
    folds = "".join(f"{name}: folds;" for name in [*others, "A"])
    return one(stars(seats, f"{BLINDS}{folds} B collected $2 from pot", 2, number=number))


@pytest.mark.parametrize("name", CASES)
def test_the_last_scene_has_the_stacks_that_were_worked_out_by_hand(name):
    hand, nets = case(name), CASES[name][1]
    stacks = {p.name: p.stack for scene in scenes([hand]) for p in scene.players.values()}
    assert stacks == {s.name: s.stack + Decimal(nets.get(s.name, 0)) for s in hand.seats}


def test_no_chip_is_made_or_lost_but_the_rake():
    for hand in casino.hands(60):
        held = []
        for scene in scenes([hand]):
            chips = [scene.pot, *(c for p in scene.players.values() for c in (p.stack, p.bet))]
            assert min(chips) >= 0
            if len(scene.players) == len(hand.seats) and not scene.slides:
                held.append(sum(chips))
        assert held == sorted(held, reverse=True)
        assert 0 <= sum(seat.stack for seat in hand.seats) - held[-1] <= hand.rake


def test_the_rake_is_taken_street_by_street():
    # 5% of 13, 5% of 29, and then the hand's own 2 of 49.
    assert course(one(PLAIN), lambda scene: scene.pot)[-4:] == amounts("12.35 27.55 47 0")


def test_stack_bet_and_total_change_one_after_another():
    seen = course(one(PLAIN), lambda s: (s.players[1].stack, s.players[1].bet, s.total))
    assert seen[:4] == [(100, 0, 0), (99, 0, 0), (99, 1, 0), (99, 1, 1)]


def test_dead_money_goes_to_the_middle():
    dealt = next(s for s in scenes([case("dead blinds")]) if s.players[4].cards)
    assert (dealt.pot, [dealt.players[seat].bet for seat in (1, 2, 3, 4)]) == (2, [1, 2, 2, 0])


def test_the_uncalled_bet_comes_back_before_the_pot():
    hand = case("a return that the text omits")
    assert course(hand, lambda scene: scene.players[3].stack) == [100, 94, 98, 103]


def test_pots_are_pushed_one_by_one():
    hand = case("a split side pot")
    assert course(hand, lambda scene: scene.pot)[-3:] == amounts("47.99 28.50 0")


def test_a_second_run_takes_the_place_of_the_first():
    rivers = course(case("run twice"), lambda scene: scene.board[4:])
    assert rivers == [(), ("Kd",), (), ("Qc",), ()]


def test_only_the_heros_cards_lie_face_up_before_the_showdown():
    hand = one(PLAIN)
    assert ("5h", "5s") in course(hand, lambda s: getattr(s.players.get(1), "cards", ()))
    seen = course(hand, lambda scene: scene.players[2].cards)
    assert seen == [(), (BACK,), (BACK, BACK), ("As", "Ad"), ()]


def test_a_label_lasts_for_a_second():
    played = list(scenes([one(PLAIN)]))
    on = next(scene for scene in played if scene.players[3].label == "raise")
    off = next(s for s in played if s.time_ms > on.time_ms and not s.players[3].label)
    assert off.time_ms - on.time_ms == 1000


def test_players_leave_sit_out_and_join():
    hands = [walk("A 9, B 9, C 9", 1), walk("A 50, B 9", 2), walk("A 9, B 9, D 9, E 9", 3)]
    seen = set()
    for seed in range(40):
        for scene in scenes(hands, seed):
            third, dealt = scene.players.get(3), any(p.cards for p in scene.players.values())
            if dealt:
                seen.add((scene.number, third and (third.name, third.sitting_out)))
    assert seen == {
        ("1", ("C", False)), ("1", None),
        ("2", ("C", True)), ("2", None), ("2", ("D", False)),
        ("3", ("D", False)), ("3", None),
    }  # fmt: skip


def test_a_fast_fold_table_changes_everyone_at_once():
    first, second = casino.hands(2)
    second = replace(second, seats=tuple(replace(s, name=f"new {s.seat}") for s in second.seats))
    for scene in scenes([first, second]):
        assert len({player.name.startswith("new") for player in scene.players.values()}) == 1


def test_a_seed_repeats_the_play_and_time_runs_forwards():
    hands = casino.hands(3)
    played = list(scenes(hands, 5))
    assert played == list(scenes(hands, 5)) != list(scenes(hands, 6))
    assert all(a.time_ms < b.time_ms for a, b in pairwise(played))


def test_successive_hands_never_share_a_number():
    hands = [replace(one(PLAIN), hand_id=number) for number in ("7", "7", "1-3", "1-3", None)]
    numbers = [number for number, _ in groupby(scene.number for scene in scenes(hands))]
    assert (len(numbers), numbers[0], "".join(numbers).isdigit()) == (5, "7", True)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"status": Status.PARTIAL}, "partial"),
        ({"actions": ()}, "not recorded"),
        ({"seat": 11}, "from 1 to 10"),
        ({"stack": None}, "not recorded"),
        ({"stack": Decimal(10**9)}, "1,000,000,000 chips"),
        ({"stack": Decimal("100.125")}, "finer than a cent"),
    ],
)
def test_a_hand_that_cannot_be_played_has_a_reason(changes, reason):
    hand = one(PLAIN)
    if changes.keys() & {"seat", "stack"}:
        changes = {"seats": (replace(hand.seats[0], **changes), *hand.seats[1:])}
    hand = replace(hand, **changes)
    assert reason in obstacle(hand)
    assert list(scenes([hand])) == []


@pytest.mark.slow
def test_the_bots_stacks_carry_on_and_the_button_moves():
    for hand, following in pairwise(islice(bot_hands(1), 8)):
        assert [s.stack + s.net for s in hand.seats] == [s.stack for s in following.seats]
        assert hand.button != following.button


@pytest.mark.parametrize(
    ("count", "tables", "lengths"), [(5, 2, [3, 2]), (2, 3, [1, 1]), (0, 2, []), (120, 2, [70, 50])]
)
def test_each_hand_goes_to_one_table(count, tables, lengths):
    parts = [list(part) for part in shared_out(iter(range(count)), tables)]
    assert [len(part) for part in parts] == lengths
    assert sorted(hand for part in parts for hand in part) == list(range(count))
