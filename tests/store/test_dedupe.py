"""Each hand is stored once, whoever reports it and in whatever order; no two become one."""

import random
from datetime import timedelta
from decimal import Decimal

import pytest
from msgspec.structs import replace

from harness import casino
from pipeline.poker.dedupe.identity import same_hand, with_id
from pipeline.poker.records import Recorded, Source, Status
from railbird import Store
from tests.histories.texts import one, written
from tests.store.watched import SHOWDOWN, STEAL, doubted, misread, seen, walks

SHOWN, STOLEN, WALKS = one(SHOWDOWN), one(STEAL), walks(6)
either_order = pytest.mark.parametrize("order", [1, -1])


def filmed(history, video="one", table="night/1", **changes):
    start = (history.time - WALKS[0].time).total_seconds()
    undated = {"time": None, "ended": None, "recording": Recorded(video, start, start + 8)}
    return seen(history, hand_id=None, table=table, **undated | changes)


def unnumbered(history, late=1, **changes):
    return seen(history, late, hand_id=None, **changes)


def stored(hands):
    return list(Store(hands).hands(sort="oldest"))


def totals(hands):
    return {p.name: (p.hands, p.winnings[0].net) for p in Store(hands).players()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "again"),
    [
        (unnumbered, unnumbered),
        (unnumbered, lambda hand: unnumbered(hand, late=2.2, table="another agent/3")),
        (filmed, lambda hand: filmed(hand, table="a copy/1")),
        (filmed, lambda hand: filmed(hand, video="encoded again")),
        (filmed, lambda hand: misread(filmed(hand), 1, name="llya")),
        (unnumbered, lambda hand: hand),
        (filmed, lambda hand: hand),
        (lambda hand: hand, unnumbered),
        (lambda hand: hand, filmed),
        (lambda hand: hand, lambda hand: unnumbered(hand, late=25)),
    ],
)
def test_six_equal_hands_without_numbers_are_six_however_often_they_come(hands, first, again):
    assert [hands.add(first(hand)) for hand in WALKS] == [True] * 6
    assert hands.add_all([*map(again, WALKS), *map(first, WALKS)]) == [False] * 12
    assert totals(hands)["Bea"] == (6, 0)


def test_equal_hands_stay_apart_when_only_some_have_a_history(hands):
    assert hands.add_all([WALKS[0], *map(unnumbered, WALKS)]) == [True, False, *[True] * 5]
    assert [hand.hand_id for hand in stored(hands)] == ["900000100", *[None] * 5]


def test_equal_hands_survive_an_export(hands, tmp_path):
    (path := tmp_path / "hands.jsonl").write_text(written([*map(filmed, WALKS)], "jsonl"))
    assert [Store(hands).import_histories(path).stored for _ in range(2)] == [6, 0]


@either_order
def test_the_history_wins_the_screen_adds_timing_and_a_disagreement_is_told(hands, order):
    wrong = replace(misread(seen(STOLEN), 3, net="2.50"), rake=Decimal("0.50"))
    assert [hands.add(hand) for hand in (STOLEN, wrong)[::order] * 2] == [True, False, False, False]
    (kept,) = stored(hands)
    assert kept == replace(
        STOLEN,
        id=kept.id,
        actions=wrong.actions,
        ended=wrong.ended,
        disagreements=(
            "The screen gave Cy a net of 2.50, not 3.",
            "The screen gave a rake of 0.50, not 0.",
        ),
    )
    assert totals(hands) == {"Ilya": (1, -1), "Bea": (1, -2), "Cy": (1, 3)}


def without_cy(hand):
    actions = tuple(action for action in hand.actions if action.seat != 3)
    return with_id(replace(hand, seats=hand.seats[:2], actions=actions))


MISREADINGS = {
    "": lambda hand: hand,
    "gave the name llya, not Ilya": lambda hand: misread(hand, 1, name="llya"),
    "gave the name Sitting out, not Bea": lambda hand: misread(hand, 2, name="Sitting out"),
    "gave Bea a stack of 137, not 187": lambda hand: misread(hand, 2, stack=137),
    "gave Bea Qs Qh, not Qs Qd": lambda hand: misread(hand, 2, cards=("Qs", "Qh")),
    "left out Cy": without_cy,
}


@pytest.mark.slow
@pytest.mark.parametrize("said", MISREADINGS)
@pytest.mark.parametrize("number", [SHOWN.hand_id, None])
@either_order
def test_a_misread_hand_is_still_that_of_its_history(hands, said, number, order):
    reading = MISREADINGS[said](seen(SHOWN, hand_id=number))
    assert [hands.add(hand) for hand in (SHOWN, reading)[::order] * 2] == [True, *[False] * 3]
    (kept,) = stored(hands)
    assert (kept.source, kept.hand_id, kept.seats) == (SHOWN.source, SHOWN.hand_id, SHOWN.seats)
    assert kept.disagreements == ((f"The screen {said}.",) if said else ())
    assert totals(hands) == {"Ilya": (1, 2), "Bea": (1, -2), "Cy": (1, 0)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("history", "reading"),
    [
        (SHOWN, unnumbered(SHOWN, late=-9 * 3600)),  # the history's zone was not known
        (STOLEN, misread(filmed(STOLEN), 1, name="llya")),
        (STOLEN, doubted(unnumbered(STOLEN))),
        (STOLEN, doubted(filmed(STOLEN))),
        (STOLEN, doubted(misread(seen(STOLEN), 2, stack=137, name="8ea"))),
        (with_id(replace(SHOWN, hand_id=None)), seen(SHOWN)),
    ],
)
@either_order
def test_a_reading_finds_its_history_with_little_to_go_by(hands, history, reading, order):
    for hand in (history, reading)[::order] * 2:
        hands.add(hand)
    (kept,) = stored(hands)
    assert (kept.source, kept.status, kept.seats) == (Source.POKERSTARS, "verified", history.seats)
    assert kept.actions[2].seconds == 1.5


@pytest.mark.parametrize("form", ["pokerstars", "phh", "ohh"])
def test_a_history_in_which_a_converter_garbled_a_name_is_the_same_hand(hands, form):
    garbled = one(written([misread(SHOWN, 2, name="BÃ©a")], form))
    assert [hands.add(hand) for hand in (SHOWN, garbled) * 2] == [True, False, False, False]
    (kept,) = stored(hands)
    assert kept.disagreements == ("Another history gave the name BÃ©a, not Bea.",)
    assert totals(hands) == {"Ilya": (1, 2), "Bea": (1, -2), "Cy": (1, 0)}


def dealt_again(hand):
    return with_id(replace(hand, board=("3c", "8d", "Th", "4s", "5d")))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (SHOWN, seen(SHOWN, hand_id="900000009")),
        (SHOWN, dealt_again(unnumbered(SHOWN))),
        (with_id(replace(SHOWN, hand_id="1-1")), dealt_again(seen(SHOWN, hand_id="1-1"))),
        (WALKS[0], unnumbered(WALKS[0], late=86_400)),
        (WALKS[0], misread(unnumbered(WALKS[0]), 2, name="Zed")),
        (WALKS[0], seen(WALKS[1], hand_id=WALKS[0].hand_id)),  # the number was slow to change
        (unnumbered(WALKS[0]), unnumbered(WALKS[0], table="agent/2")),
        (filmed(WALKS[0]), filmed(WALKS[0], table="night/2")),
        (filmed(WALKS[0]), filmed(WALKS[2], video="another")),
        (filmed(WALKS[0]), misread(filmed(WALKS[0], video="another"), 2, name="Zed")),
        (doubted(unnumbered(WALKS[0]), 2), doubted(unnumbered(WALKS[2]), 2)),
    ],
)
@either_order
def test_hands_that_are_merely_alike_are_two(hands, one, other, order):
    for hand in (one, other)[::order] * 2:
        hands.add(hand)
    assert len(stored(hands)) == 2


@pytest.mark.slow
def test_a_shuffled_session_of_histories_and_readings_holds_each_hand_once(hands):
    rng, start = random.Random(1), SHOWN.time
    played = [
        with_id(replace(hand, time=start + timedelta(seconds=15 * turn), hand_id=f"{10**8 + turn}"))
        for turn, hand in enumerate(casino.hands(60, plain=True))
    ]
    readings = [unnumbered(hand, rng.uniform(-5, 5)) for hand in played[20:]]
    assert not any(same_hand(a, b) for a in played[:20] for b in readings)
    records = rng.sample(played[:40] + readings * 2, 120)
    for first in range(0, len(records), 15):
        hands.add_all(records[first : first + 15])
    assert [hand.seats for hand in stored(hands)] == [hand.seats for hand in played]
    assert [hand.source is Source.SCREEN for hand in stored(hands)] == [False] * 40 + [True] * 20
    assert hands.counts()[Status.PARTIAL] == 0
