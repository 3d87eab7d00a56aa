from collections import Counter
from itertools import product
from random import Random

import pyagrum
import pytest
from pytest import approx

from pipeline.three_card_draw.network import network
from pipeline.three_card_draw.rules import classify, discards
from railbird import RailbirdError, draw_poker
from railbird.draw_poker import HandClass, Tables
from tests.commands import records, run, words

IMPOSSIBLE = [(0, 1), (0, 2), (1, 2)]
POSSIBLE = [changes for changes in product(range(4), range(3)) if changes not in IMPOSSIBLE]


def four_places(expected):
    return approx(expected, abs=5.1e-5)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("FC", [0.0895, 0.6988, 0.0445, 0.1672]),
        ("SC", [0.2450, 0.7116, 0.0435]),
        ("OH2", [0.2472, 0.0628, 0.2903, 0.0258, 0.2526, 0.0881, 0.0212, 0.0121]),
        ("Besthand", [0.6396, 0.3604]),
    ],
)
def test_marginals_are_the_published_ones(node, expected):
    assert list(network(Tables.JENSEN).posterior(node, {}).values()) == four_places(expected)


def test_posteriors_are_the_reference_ones():
    (record,) = records("draw-poker odds --first 1 --second 1 --mine pair")
    expected = [0.3083, 0.0616, 0.4258, 0.0355, 0.1218, 0.0240, 0.0172, 0.0058]
    assert list(record["opponent"].values()) == four_places(expected)
    assert record["p_best"] == four_places(0.5828)
    assert draw_poker.odds(0, 0, "flush").p_best == four_places(0.2760)
    assert draw_poker.odds(2, 1).opponent["nothing"] == approx(0.396, abs=5e-4)
    assert "better one 58.28%" in words("draw-poker odds --first 1 --second 1 --mine 9s9d2c")


@pytest.mark.slow
def test_derived_tables_give_what_real_cards_give():
    dealt = network(Tables.DERIVED).nodes["OH0"].table * 22_100
    assert dealt == approx([2880, 864, 2808, 9828, 3744, 1092, 780, 52, 52])
    # The references are simulated, and rounded to three places.
    assert draw_poker.odds(1, 1, "pair", "derived").p_best == approx(0.596, abs=1e-3)
    assert draw_poker.odds(2, 1, None, "derived").opponent["nothing"] == approx(0.148, abs=1e-3)


@pytest.mark.slow
def test_derived_tables_predict_played_hands():
    rng, played = Random(0), {changes: Counter() for changes in POSSIBLE}
    for _ in range(30_000):
        deck = rng.sample(range(52), 8)
        hand, changes = [deck.pop() for _ in range(3)], []
        for turn in (0, 1):
            thrown = discards(hand, turn)
            hand = [deck.pop() if card in thrown else card for card in hand]
            changes.append(len(thrown))
        played[tuple(changes)][classify(hand)] += 1
    for changes, counts in played.items():
        for kind, chance in draw_poker.odds(*changes, tables="derived").opponent.items():
            expected = chance * counts.total()
            assert counts[kind] == approx(expected, abs=4 * expected**0.5), (changes, kind)


@pytest.mark.slow
@pytest.mark.parametrize("tables", Tables)
@pytest.mark.parametrize(("first", "second"), IMPOSSIBLE)
def test_impossible_evidence_is_named(first, second, tables):
    with pytest.raises(RailbirdError, match=f"impossible evidence.* {first} and then {second}"):
        draw_poker.odds(first, second, "pair", tables)


def test_three_cards_cannot_be_changed_in_the_second_round():
    with pytest.raises(RailbirdError, match="second change is of 0 to 2 cards, not 3"):
        draw_poker.odds(3, 3)


@pytest.mark.slow
@pytest.mark.parametrize("tables", Tables)
def test_pyagrum_gets_the_same_posteriors_from_the_exported_file(tmp_path, monkeypatch, tables):
    monkeypatch.chdir(tmp_path)
    run(f"draw-poker export --numbers {tables} --output poker.bif")
    inference = pyagrum.LazyPropagation(pyagrum.loadBN("poker.bif"))
    for (first, second), mine in product(POSSIBLE, HandClass):
        inference.setEvidence({"FC": str(first), "SC": str(second), "MH": mine.replace(" ", "_")})
        ours = draw_poker.odds(first, second, mine, tables)
        assert inference.posterior("Besthand").tolist()[0] == approx(ours.p_best, abs=1e-6)
        assert inference.posterior("OH2").tolist() == approx([*ours.opponent.values()], abs=1e-6)
    with pytest.raises(RailbirdError, match="exists already"):
        run("draw-poker export --output poker.bif")
