import numpy as np
import pytest
from pytest import approx

from pipeline.models.juari import JuariReader, relative_strength
from pipeline.models.poki import PokiReader
from pipeline.models.spots import CALL, FOLD, RAISE
from pipeline.odds.cards import parse_cards
from pipeline.odds.ranges import holding_index
from pipeline.poker.rules import Limit
from railbird import models
from tests.models.hands import at, following, played, reader_of, renamed, spots

BOARD = "Kd 9h 4c 2s Jd"
FOLDS, OPENS, LIMPS = played("f f"), played("6 f f"), played("c f 8 f")
FIRST = spots(OPENS)[0]

both = pytest.mark.parametrize("model", [PokiReader, JuariReader])


def having(*played_hands):
    learned = models.LearnedModels()
    for hand, times in played_hands:
        once = models.learn([hand])
        for name, counts in (*once._players.items(), (None, once._population)):
            total = learned._players[name] if name else learned._population
            total.update({key: count * times for key, count in counts.items()})
    return learned


@both
def test_many_hands_make_the_model_expect_the_players_own_rates(model):
    reader = reader_of(model, having((FOLDS, 600), (LIMPS, 300), (OPENS, 100)))
    assert reader.expect(FIRST) == approx([0.6, 0.3, 0.1], abs=0.02)


@both
def test_a_player_moves_from_the_populations_rates_as_hands_come_in(model):
    others = [(renamed(FOLDS, 3, "Other"), 90_000), (renamed(OPENS, 3, "Other"), 10_000)]
    none, few, many = (
        reader_of(model, having(*others, (OPENS, times))).expect(FIRST)[RAISE]
        for times in (0, 2, 200)
    )
    assert none == approx(0.1, abs=0.01)
    assert none < few < 0.25
    assert many > 0.95


@both
def test_fixed_limit_is_learned_apart(model):
    learned = having((played("4 f f", limit=Limit.FIXED_LIMIT), 500))
    assert reader_of(model, learned).expect(FIRST) == approx(reader_of(model).expect(FIRST))


@both
def test_folds_to_a_price_do_not_make_a_free_fold_likely(model):
    option = spots(LIMPS)[2]
    assert reader_of(model, having((FOLDS, 500))).expect(option)[FOLD] < 0.02


@both
def test_a_raise_is_not_expected_where_none_is_possible(model):
    against_all_in = spots(played("200 f f"))[2]
    chances = reader_of(model, having((played("6 f 20 f"), 100))).expect(against_all_in)
    assert (chances[RAISE], chances.sum()) == (0, approx(1))


@both
def test_the_rarer_a_raise_the_more_it_says(model):
    def aces_to_rags(opens):
        reader = reader_of(model, having((FOLDS, 1000 - opens), (OPENS, opens)))
        weights = following(reader, OPENS).weights(3, ())
        return weights[at("AsAh")] / weights[at("Qs7h")]

    assert aces_to_rags(50) > 20
    assert aces_to_rags(950) < 2


@both
def test_a_fold_or_a_call_speaks_against_the_best_hands(model):
    reader = reader_of(model, having((FOLDS, 300), (LIMPS, 400), (OPENS, 300)))
    folds, calls = (reader.likelihood(FIRST, outcome) for outcome in (FOLD, CALL))
    assert folds[at("7s2h")] > folds[at("AsAh")]
    assert calls[at("Ks8h")] > max(calls[at("AsAh")], calls[at("7s2h")])


@both
def test_only_the_board_rules_a_holding_out(model):
    hand = played("6 f 18 54 c / 20 60 c / c 40 c / c 46 f", board=BOARD)
    weights = following(reader_of(model), hand).weights(3, parse_cards(BOARD))
    assert np.count_nonzero(weights) == 47 * 46 // 2
    assert weights[at("KsKh")] > 20 * weights[at("8s7h")]


def test_poki_multiplies_each_weight_by_the_chance_of_what_was_done():
    hand, reader = (
        played("4 f c / 2 f", board=BOARD, limit=Limit.FIXED_LIMIT),
        reader_of(PokiReader),
    )
    call, bet = spots(hand)[2:4]
    called = reader.triples(call)
    reader.see(call, CALL)
    betting = reader.triples(bet)
    reader.see(bet, RAISE)
    weights = reader.weights(2, bet.board)
    product = called[CALL] * betting[RAISE] * (weights > 0)
    assert betting.sum(0) == approx(1)
    assert weights / weights.sum() == approx(product / product.sum())


def test_poki_learns_from_known_cards_what_no_order_would_say():
    def seven_deuce_to_ace_jack(hero):
        quirk, fold = played("6 f f", {3: "7c2d"}, hero=hero), played("f f", {3: "AcJd"}, hero=hero)
        triples = reader_of(PokiReader, having((quirk, 100), (fold, 200))).triples(FIRST)
        return triples[RAISE, at("7s2h")], triples[RAISE, at("AsJh")]

    learned, assumed = seven_deuce_to_ace_jack(hero=3), seven_deuce_to_ace_jack(hero=None)
    assert learned[0] > 0.9 > 0.1 > learned[1]
    assert assumed[0] < 0.1 < 0.5 < assumed[1]


def test_poki_believes_a_caught_bluffer_less():
    def hand(cards):
        return played("6 f c / c c / c c / c 10 c", {2: "KsQs", 3: cards}, BOARD)

    def air_to_top_pair(cards):
        gives_up = played("6 f c / c c / c c / c c", {2: "KsQs", 3: "8c7c"}, BOARD)
        reader = reader_of(PokiReader, having((hand(cards), 30), (gives_up, 60)))
        following(reader, hand(cards))
        weights = reader.weights(3, parse_cards(BOARD))
        return weights[at("8s7s")] / weights[at("KhQh")]

    assert air_to_top_pair("7c6c") > 5 * air_to_top_pair("KcJc")


def test_juaribot_reads_its_bounds_off_the_histogram():
    reader = reader_of(JuariReader, having((FOLDS, 6000), (LIMPS, 3000), (OPENS, 1000)))
    bounds = [reader.bounds(FIRST, outcome) for outcome in (FOLD, CALL, RAISE)]
    assert np.array(bounds) == approx(np.array([(0, 0.6), (0.6, 0.9), (0.9, 1)]), abs=0.005)


def test_juaribot_weighs_down_only_what_is_outside_the_bounds():
    reader = reader_of(JuariReader)
    (lower, upper), kept = reader.bounds(FIRST, CALL), reader.likelihood(FIRST, CALL)
    places = np.array([relative_strength(FIRST, (a, b)) for a in range(52) for b in range(a)])
    kept = np.array([kept[holding_index((a, b))] for a in range(52) for b in range(a)])
    inside = (lower <= places) & (places <= upper)
    assert inside.any()
    assert np.array_equal(kept == 1, inside)


def test_relative_strength_on_the_river_is_the_share_of_hands_beaten():
    river = spots(played("6 f c / c c / c c / c 10 f", board=BOARD))[-1]
    # Sixteen holdings of queen and ten make the best hand, of 1,081.
    assert relative_strength(river, parse_cards("QsTh")) == approx(1 - 8 / 1081)
