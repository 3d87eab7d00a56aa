from collections import Counter
from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from harness import casino
from pipeline.models.observations import observations
from pipeline.store.database import reading
from pipeline.store.write import studies
from railbird import RailbirdError, models
from tests.commands import invoke
from tests.histories.cases import CASES, PLAIN
from tests.histories.texts import one, stars, written


def adjusted(tracker):
    return {player.name: player.winnings[0].adjusted for player in tracker.players()}


def test_an_all_in_counts_at_its_equity_in_each_pot_after_the_rake(tracker):
    # On the turn 42 cards are left: two kings win all for B, two queens all for C.
    tracker.take(
        stars(
            "A 10, B 100, C 100",
            "A: posts small blind $1; B: posts big blind $2; C: calls $2; A: calls $1; B: checks;"
            "flop; A: checks; B: checks; C: checks; turn;"
            "A: bets $8 and is all-in; B: calls $8;"
            "C: raises $90 to $98 and is all-in; B: calls $90 and is all-in; river;"
            "A: shows [As Ad] (x); B: shows [Ks Kc] (x); C: shows [Qs Qd] (x);"
            "B collected $189 from pot",
            210,
            21,
        )
    )
    main, side = 27, 162
    expected = {
        "A": main * 38 / 42 - 10,
        "B": main * 2 / 42 + side * 40 / 42 - 100,
        "C": (main + side) * 2 / 42 - 100,
    }
    assert {name: float(net) for name, net in adjusted(tracker).items()} == approx(
        expected, abs=0.006
    )
    at_once = adjusted(tracker)
    assert {name: tracker.standings(name, "USD")[-1].adjusted for name in "ABC"} == at_once
    (_, (equity,)) = tracker.sql("SELECT equity FROM seats WHERE player = 'A'")
    assert equity == approx(main * 38 / 42 / (main + side))
    tracker.study()
    assert adjusted(tracker) == at_once


def test_without_an_early_all_in_or_without_the_cards_the_net_stands(tracker):
    tracker.take(PLAIN + CASES["the winner's cards are not recorded"][0])
    assert adjusted(tracker) == {"A": Decimal(-2), "B": Decimal(124), "C": Decimal(-124)}


def test_strength_is_kept_for_each_street_that_known_cards_saw(tracker):
    text = (
        PLAIN.replace("2c 7d Jh", "Jh 4c 3h")
        .replace("[Qs Qd]", "[Ad Qc]")
        .replace("[As Ad]", "[As Ah]")
    )
    tracker.take(text)
    found = tracker.strengths(one(text))
    assert tracker.count_unstudied() == 1
    tracker.study()
    assert [(s.seat, s.street) for s in found] == [
        (n, s) for n in (2, 3) for s in ("flop", "turn", "river")
    ]
    assert (found[3].hs, found[3].ppot, found[3].npot) == approx(
        (0.585106, 0.208324, 0.273693), abs=1e-6
    )
    assert (tracker.count_unstudied(), len(list(tracker.sql("SELECT * FROM strengths")))) == (0, 7)


@pytest.mark.slow
def test_the_models_count_each_hand_once_and_forget_removed_ones(tracker):
    hands = casino.hands(400)[:30]
    tracker.take(
        written([replace(h, tags=("spare",) * (n % 2)) for n, h in enumerate(hands)], "jsonl")
    )
    for _ in range(2):
        studies.study_hands(tracker._engine, 1, 20)
    tracker._hands.remove_tagged("spare")
    tracker.take(written([replace(one(PLAIN), tags=("spare",))], "jsonl"))
    tracker._hands.remove_tagged("spare")
    with pytest.raises(RailbirdError, match="no player is called"):
        tracker.player("A")
    tracker.study()
    expected = sum((own for hand in hands[::2] for own in observations(hand).values()), Counter())
    with reading(tracker._engine) as connection:
        assert studies.model_counts(connection, None) == expected
        by_player = [Counter(studies.model_counts(connection, person)) for person in range(1, 11)]
        assert sum(by_player, Counter()) == expected


@pytest.mark.slow
def test_reviews_and_models_from_the_store_equal_those_learned_in_memory(tracker):
    hands = casino.hands(150, plain=True)[:40]
    tracker.take(written(hands, "jsonl"))
    hand = next(hand for hand in hands if hand.shown)
    assert tracker.review(hand) == replace(models.learn([hand]).review(hand), unstudied=39)
    assert tracker.model(hand.seats[0].name).unstudied == 39
    tracker.study()
    learned, seat = models.learn(hands), hand.shown[0].seat
    name = next(one.name for one in hand.seats if one.seat == seat)
    assert tracker.review(hand, player=name) == learned.review(hand, seat=seat)
    assert tracker.model(name) == learned.model(name)


def test_commands_say_what_still_awaits_a_study(here):
    (here / "hands.txt").write_text(PLAIN + PLAIN.replace("#1234567", "#7"), "utf-8")
    invoke("import", "hands.txt")
    assert "Provisional: the models have yet to learn from 2 hands" in invoke("model", "B").stdout
    assert "lacks 2 hands" in invoke("sql", "SELECT avg(hs) FROM strengths").stderr
    assert "yet to learn from 1 hand." in invoke("review", "1234567").stdout
    assert "Provisional" not in invoke("review", "7").stdout
