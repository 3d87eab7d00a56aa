from math import exp

import numpy as np
import pytest
from pytest import approx

from pipeline.models import strategies
from pipeline.models.evaluation import Evaluation
from pipeline.models.orders import income_order
from pipeline.models.poki import PokiReader
from pipeline.models.reader import Reader
from pipeline.odds.cards import parse_cards
from pipeline.odds.ranges import CLASS_OF
from pipeline.odds.runouts import Contest, Runouts
from pipeline.poker.money import UNITS
from railbird import odds
from tests.models.hands import following, played, reader_of, spots
from tests.odds import oracle

BOARD = "Kd 9h 4c 2s Jd"
CHECKED_DOWN = "6 f c / c c / c c"


class Told(Reader):
    """Knows each seat's range, and the part of it that does not fold."""

    def __init__(self, ranges, staying=None):
        self._ranges, self._staying = ranges, staying or {}

    def weights(self, seat, board):
        return odds.parse_range(self._ranges[seat])

    def staying(self, spot):
        return odds.parse_range(self._staying.get(spot.seat, "random"))

    expect = likelihood = None


def evaluation(hand, turn, cards, reader, raise_chips=0):
    return Evaluation(spots(hand)[turn], parse_cards(cards), reader, 2000, raise_chips)


def equity(cards, board, *ranges):
    contest = Contest(Runouts(parse_cards(board), 2000), parse_cards(cards))
    return contest.equity(np.array([odds.parse_range(text) for text in ranges]))


def test_equity_against_known_hands_is_that_of_phevaluator():
    holes, board = [("Ah", "Kh"), ("Qs", "Qd"), ("Ad", "Kc")], ("Qh", "Jh", "2c")
    assert equity("AhKh", "QhJh2c", "QsQd", "AdKc") == approx(oracle.shares(holes, board)[0])


def test_equity_against_any_hand_is_that_of_billings():
    assert equity("AdQc", "Jh4c3h", "random") == approx(0.511399, abs=1e-6)


@pytest.mark.parametrize(("cards", "exact"), [("AsAh", 0.852037), ("7s2h", 0.345836)])
def test_equity_before_the_flop_is_good_to_a_point_or_so(cards, exact):
    assert equity(cards, "", "random") == approx(exact, abs=0.015)


def test_six_who_play_the_board_take_a_sixth_each():
    assert equity("2c3d", "AsKsQsJsTs", *["random"] * 5) == approx(1 / 6)


def test_a_call_is_worth_its_share_of_the_pot_less_its_price():
    hand = played(f"{CHECKED_DOWN} / c 10 f", board=BOARD)
    # The six pairs of aces win and the sixteen holdings of seven and six lose.
    view = evaluation(hand, -1, "KsQs", Told({3: "AA,76"}))
    assert (view.spot.state.pot_odds, view.equity) == approx((10 / 33, 16 / 22))
    assert view.payoffs.call / UNITS == approx(16 / 22 * 33 - 10)


def test_a_bet_wins_the_pot_from_those_who_fold_and_pays_those_who_call():
    hand = played(f"{CHECKED_DOWN} / 10 f", board=BOARD)
    view = evaluation(hand, -2, "8s5s", Told({3: "AA,QQ"}, staying={3: "AA"}), 10 * UNITS)
    assert (view.payoffs.call, view.payoffs.raise_ / UNITS) == approx((0, 13 / 2 - 10 / 2))


def test_a_side_pot_can_be_won_from_behind_the_short_stack():
    holes = {1: "AsAh", 2: "KsQs", 3: "7c6c"}
    hand = played("c c c / c c c / c c c / 18 c 100 c", holes, BOARD, stacks=[20, 200, 200])
    view = evaluation(hand, -1, "KsQs", Told({1: "AsAh", 3: "7c6c"}))
    assert view.payoffs.call / UNITS == approx(2 * 82 - 82)


def test_pot_odds_leave_out_chips_that_a_short_stack_cannot_win():
    view = evaluation(played("200 f f", stacks=[200, 20, 200]), -1, "KsQs", Told({3: "AA"}))
    assert view.spot.state.pot_odds == approx(18 / 41)


def test_the_softmax_gives_odds_of_e_to_the_difference_in_payoff():
    hand = played(f"{CHECKED_DOWN} / c 194 f", board=BOARD)
    view = evaluation(hand, -1, "KsQs", Told({3: "AA,76s,65s:0.5"}))
    fold, call, raise_ = strategies.juari_by_softmax(view)
    assert raise_ == 0
    assert call / fold == approx(exp((401 / 2 - 194) / (0.03 * 207)), rel=1e-4)


def test_the_rules_never_fold_the_likelier_winner():
    hand = played(f"{CHECKED_DOWN} / c 194 f", board=BOARD)
    view = evaluation(hand, -1, "KsQs", Told({3: "AA,76s,65s:0.6"}))
    assert strategies.juari_by_softmax(view).fold > 0.01
    assert tuple(strategies.juari_by_rules(view)) == (0, 1, 0)


def test_the_rules_never_call_a_raise_with_less_than_one_chance_in_ten():
    hand = played("50 f c / c c / c c / c 2 f", board=BOARD)
    view = evaluation(hand, -1, "KsQs", Told({3: "AA,7c6c:0.5"}))
    assert strategies.juari_by_softmax(view).call > 0.5
    assert strategies.juari_by_rules(view).call == 0


def test_the_rules_bet_good_odds_even_where_only_better_hands_call():
    hand = played(f"{CHECKED_DOWN} / 10 f", board=BOARD)
    view = evaluation(hand, -2, "KsQs", Told({3: "AA,76"}, staying={3: "AA"}))
    assert strategies.juari_by_softmax(view).call > 0.9
    assert tuple(strategies.juari_by_rules(view)) == (0, 0, 1)


@pytest.mark.parametrize(
    ("script", "turn", "cards", "choice"),
    [
        ("6 f f", 0, "AsAh", "raise_"),
        ("6 f f", 0, "7s2h", "fold"),
        ("c f 8 f", 2, "7s2h", "call"),
        ("200 f f", 2, "AsAh", "call"),
        ("6 f c / c 4 f", 5, "9s9d", "raise_"),
        ("6 f c / c 4 f", 5, "9s8s", "call"),
        ("6 f c / c 13 f", 5, "7s6h", "fold"),
    ],
)
def test_poki_makes_the_obvious_choice(script, turn, cards, choice):
    hand = played(script, board=BOARD)
    triple = strategies.poki(
        evaluation(hand, turn, cards, following(reader_of(PokiReader), hand, turn))
    )
    assert sum(triple) == approx(1)
    assert getattr(triple, choice) > 0.9


@pytest.mark.parametrize("players", [2, 7])
def test_the_quick_order_of_starting_hands_follows_the_income_rates(players):
    rates = np.array(
        [row.rates[players] for row in odds.income_rates("random", [players], deals=50_000)]
    )
    places = rates.argsort().argsort()[CLASS_OF]
    assert np.corrcoef(places, income_order(players).level)[0, 1] > 0.98
