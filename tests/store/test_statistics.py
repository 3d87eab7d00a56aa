"""Each statistic against hands worked out one by one from its definition."""

import pytest
from pytest import approx

from harness import casino
from pipeline.analytics.flags import BIT
from pipeline.analytics.results import Factor, Statistic, margin
from pipeline.analytics.stats import tally
from pipeline.formats.reader import HistoryReader, read_hand
from pipeline.poker.betting import STREETS, Kind
from pipeline.poker.money import UNITS
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.records import Source
from pipeline.poker.rules import Limit
from pipeline.poker.verify import verify
from tests.histories.cases import CASES
from tests.histories.texts import one, written

SEATS = ["sb", "bb", "lj", "hj", "co", "btn"]
HOLES = dict(zip(SEATS, ["As Ah", "Ks Kh", "Qs Qh", "Ts Th", "8s 8h", "6s 6h"], strict=True))
FOLDED_TO_THE_BUTTON = "lj f, hj f, co f, "
HEADS_UP = FOLDED_TO_THE_BUTTON + "btn 6, sb f, bb c / "


def tallies(play, limit=Limit.NO_LIMIT, **stacks):
    """Blinds of 1 and 2. Streets are separated by `/`; a move is f, c or the total to bet."""
    seat = {name: number for number, name in enumerate(SEATS, start=1)}
    steps = [
        Step(street, seat[name], Kind.RAISE, total=int(move) * UNITS)
        if move.isdigit()
        else Step(street, seat[name], Kind.FOLD if move == "f" else Kind.CALL)
        for street, moves in zip(STREETS, play.split(" / "), strict=False)
        for name, move in map(str.split, moves.split(", "))
    ]
    hand = verify(
        ParsedHand(
            source=Source.PHH,
            limit=limit,
            small_blind=UNITS,
            big_blind=2 * UNITS,
            stacks={seat[name]: stacks.get(name, 200) * UNITS for name in SEATS},
            holes={seat[name]: tuple(cards.split()) for name, cards in HOLES.items()},
            posts=[
                (1, Kind.POST_SB, UNITS),
                (2, Kind.POST_BB, min(2, stacks.get("bb", 2)) * UNITS),
            ],
            steps=steps,
            boards=[("2c", "3d", "7c", "9d", "Jc")],
        )
    )
    assert hand.problems == ()
    return {own.position: own for own in tally(hand).values()}


def chances(own):
    """`+` for a chance that was taken, `-` for one that was not."""
    return {
        f"{'+' if own.did & bit else '-'}{name}" for name, bit in BIT.items() if own.could & bit
    }


@pytest.mark.parametrize(
    ("play", "stacks", "expected"),
    [
        (
            FOLDED_TO_THE_BUTTON + "btn f, sb f",
            {},
            {
                "lj": "-vpip -pfr -rfi -limp -open_limp",
                "co": "-vpip -pfr -rfi -limp -open_limp -steal",
                "bb": "",
            },
        ),
        (
            "lj c, hj c, co 10, btn f, sb f, bb f, lj f, hj 30, co f",
            {},
            {
                "lj": "+vpip -pfr -rfi +limp +open_limp +limp_fold -three_bet",
                "hj": "+vpip +pfr +limp -limp_fold +three_bet",
                "co": "+vpip +pfr -limp +fold_to_three_bet "
                "+fold_to_three_bet_after_raising -four_bet",
                "btn": "-vpip -pfr -cold_call -three_bet",
                "sb": "-vpip -pfr -three_bet",
            },
        ),
        (
            "lj 6, hj c, co 20, btn f, sb f, bb 60, lj f, hj f, co f",
            {},
            {
                "lj": "+vpip +pfr +rfi -limp -open_limp",
                "hj": "+vpip -pfr +cold_call -three_bet",
                "co": "+vpip +pfr -cold_call +three_bet +squeeze +fold_to_four_bet",
                "btn": "-vpip -pfr -cold_call +fold_to_three_bet -four_bet",
                "bb": "+vpip +pfr -fold_to_three_bet +four_bet",
            },
        ),
        (
            FOLDED_TO_THE_BUTTON + "btn 6, sb f, bb 20, btn f",
            {},
            {
                "sb": "-vpip -pfr -three_bet +fold_to_steal +fold_sb_to_steal -three_bet_steal",
                "bb": "+vpip +pfr +three_bet -fold_to_steal -fold_bb_to_steal +three_bet_steal",
            },
        ),
        (
            FOLDED_TO_THE_BUTTON + "btn 6, sb c, bb f / sb 4, btn 12, sb f",
            {},
            {
                "bb": "-vpip -pfr -three_bet -squeeze",
                "sb": "+vpip -pfr -three_bet -fold_to_steal -fold_sb_to_steal -three_bet_steal "
                "+donk_flop -wwsf -wtsd",
                "btn": "+vpip +pfr +rfi -limp -open_limp +steal +wwsf -wtsd",
            },
        ),
        (
            FOLDED_TO_THE_BUTTON + "btn 30, sb f, bb c",
            {"btn": 30},
            {
                "sb": "-vpip -pfr -three_bet +fold_to_steal +fold_sb_to_steal -three_bet_steal",
                "bb": "+vpip -fold_to_steal -fold_bb_to_steal +wwsf +wtsd +wsd",
                "btn": "+vpip +pfr +rfi -limp -open_limp +steal -wwsf +wtsd -wsd",
            },
        ),
        (
            FOLDED_TO_THE_BUTTON + "btn 6, sb 7, bb c, btn c / bb c, btn 2, bb f",
            {"sb": 7},
            {
                "btn": "+vpip +pfr +rfi -limp -open_limp +steal -fold_to_three_bet "
                "-fold_to_three_bet_after_raising -wwsf +wtsd -wsd"
            },
        ),
        (FOLDED_TO_THE_BUTTON + "btn 6, sb f", {"bb": 1}, {"bb": "+wwsf +wtsd +wsd"}),
    ],
)
def test_before_the_flop(play, stacks, expected):
    found = tallies(play, **stacks)
    assert {name: chances(found[name]) for name in expected} == {
        name: set(flags.split()) for name, flags in expected.items()
    }


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        (
            HEADS_UP + "bb c, btn 4, bb c / bb c, btn 8, bb c / bb c, btn 16, bb f",
            {
                "btn": "+cbet_flop +cbet_turn +cbet_river +wwsf -wtsd",
                "bb": "-donk_flop -donk_turn -donk_river -wwsf -wtsd "
                "-check_raise_flop -check_raise_turn -check_raise_river "
                "-fold_to_cbet_flop +call_cbet_flop -raise_cbet_flop "
                "-fold_to_cbet_turn +call_cbet_turn -raise_cbet_turn "
                "+fold_to_cbet_river -call_cbet_river -raise_cbet_river",
            },
        ),
        (
            HEADS_UP + "bb c, btn 4, bb 12, btn 30, bb c / bb c, btn 9, bb f",
            {
                "btn": "+cbet_flop +wwsf -wtsd",
                "bb": "-donk_flop +check_raise_flop -fold_to_cbet_flop -call_cbet_flop "
                "+raise_cbet_flop -donk_turn -check_raise_turn -wwsf -wtsd",
            },
        ),
        (
            HEADS_UP + "bb c, btn c / bb 4, btn c / bb c, btn c",
            {
                "btn": "-cbet_flop -wwsf +wtsd -wsd",
                "bb": "-donk_flop +probe_turn +wwsf +wtsd +wsd",
            },
        ),
        (
            "lj 6, hj c, co c, btn f, sb f, bb f / lj 4, hj 12, co f, lj c / lj 9, hj f",
            {
                "lj": "+cbet_flop +donk_turn +wwsf -wtsd",
                "hj": "-fold_to_cbet_flop -call_cbet_flop +raise_cbet_flop -wwsf -wtsd",
                "co": "-wwsf -wtsd",
            },
        ),
        (
            FOLDED_TO_THE_BUTTON + "btn f, sb c, bb c / sb c, bb c / sb 2, bb f",
            {"sb": "+wwsf -wtsd", "bb": "-wwsf -wtsd"},
        ),
    ],
)
def test_after_the_flop(play, expected):
    later = [name for name, bit in BIT.items() if bit >= BIT["cbet_flop"]]
    found = {
        name: {c for c in chances(own) if c[1:] in later} for name, own in tallies(play).items()
    }
    assert {name: found[name] for name in expected} == {
        n: set(f.split()) for n, f in expected.items()
    }


def test_aggression_counts_every_action_after_the_flop_but_checks():
    found = tallies(HEADS_UP + "bb c, btn 4, bb 12, btn 30, bb c / bb c, btn 9, bb f")
    assert [(found[p].bets, found[p].calls, found[p].folds) for p in ("btn", "bb")] == [
        (3, 0, 0),
        (1, 1, 1),
    ]


def test_capped_betting_is_no_chance_to_raise():
    play = "lj 4, hj 6, co 8, btn f, sb f, bb f, lj f, hj f"
    assert chances(tallies(play, Limit.FIXED_LIMIT)["btn"]) == {"-vpip", "-cold_call"}


def test_posts_are_no_decisions_and_a_late_posters_check_opens_nothing():
    late = tally(one(CASES["dead blinds"][0]))
    assert chances(late[3]) == {
        "-vpip",
        "-pfr",
        "-rfi",
        "-limp",
        "-open_limp",
        "-steal",
        "-three_bet",
    }
    assert late[4].has("rfi") and late[4].has("steal")
    assert (
        chances(tally(one(CASES["an absent big blind who is all in, and folded"][0]))[2]) == set()
    )


def test_positions_count_back_from_the_button():
    assert [own.position for own in tally(one(CASES["a straddle"][0])).values()] == [
        "sb",
        "bb",
        "co",
        "btn",
    ]
    assert [
        own.position for own in tally(one(CASES["a walk with no small blind"][0])).values()
    ] == ["bb", "co", "btn"]


def test_intervals_are_wilsons_and_students():
    assert Statistic(81, 263).interval == approx((0.2553, 0.3662), abs=1e-4)
    assert Statistic(0, 20).interval == approx((0, 0.1611), abs=1e-4)
    assert Factor(81, 182).interval == approx((0.2553 / 0.7447, 0.3662 / 0.6338), abs=1e-3)
    for count, t in ((2, 12.706), (5, 2.776), (31, 2.042)):
        assert margin(count, 0, count * (count - 1)) == approx(t, rel=0.04)
    assert (Statistic(0, 0).value, Statistic(0, 0).interval, margin(1, 5, 25)) == (None, None, None)


def test_an_import_counts_as_a_rebuild_does():
    data = (
        "".join(text for text, _ in CASES.values()) + written(casino.hands(400), "pokerstars")
    ).encode()
    reader = HistoryReader("", data)
    for hand, taken in map(read_hand, [*reader.feed(data), *reader.finish()]):
        assert tally(hand, taken) == tally(hand)
