import re
from random import Random

import pytest
from pytest import approx

from pipeline.odds.cards import parse_cards
from pipeline.three_card_draw.game import DrawHand, Reply
from railbird import RailbirdError
from tests.commands import words


class Stacked(Random):
    """A deck with these cards on top: the person's three, the computer's three, then the draws."""

    def stack(self, cards):
        self.cards = parse_cards(cards)
        return self

    def sample(self, deck, count):
        return [card for card in deck if card not in self.cards] + list(self.cards[::-1])


def played(deck, first="", second="", bet=True):
    hand = DrawHand(Stacked().stack(deck))
    hand.change(parse_cards(first))
    hand.change(parse_cards(second))
    return hand.finish(bet)


@pytest.mark.parametrize(("last_card", "points"), [("9h", 6), ("4h", 0)])
def test_the_computer_calls_with_a_pair_against_two_single_changes(last_card, points):
    outcome = played(f"9s9d2c 5s5dKc 3c Qh {last_card} Jh", "2c", "3c")
    assert (outcome.reply, outcome.points) == (Reply.SHOWDOWN, points)
    assert outcome.p_best == approx(0.5828, abs=1e-4)


def test_the_computer_gives_up_a_flush_to_someone_who_stands_pat():
    outcome = played("9s7d2c Kh8h3h")
    assert (outcome.reply, outcome.points) == (Reply.QUIT, 1)
    assert outcome.p_best == approx(0.2760, abs=1e-4)


def test_quitting_costs_the_ante_and_a_lost_bet_costs_six():
    assert played("9s7d2c 5h6h7h", bet=False).points == -1
    assert played("9s7d2c 5h6h7h").points == -6


def test_changes_that_the_strategy_never_makes_do_not_stop_the_game():
    assert played("9s7d2c 5h6h7h", second="9s7d").p_best > 0.99


def test_moves_out_of_turn_are_refused():
    hand = DrawHand(Stacked().stack("9s7d2c"))
    with pytest.raises(RailbirdError, match="after both changes"):
        hand.finish(True)
    with pytest.raises(RailbirdError, match="you do not hold As"):
        hand.change(parse_cards("As"))
    hand.change(())
    with pytest.raises(RailbirdError, match="at most 2"):
        hand.change(hand.yours)
    hand.change(())
    with pytest.raises(RailbirdError, match="bet or quit"):
        hand.change(())


def test_a_game_asks_again_after_a_slip_and_adds_up_the_score():
    typed = "4\nzz\n1 3\n\nwhat\nb\n" + "all\n2\nq\n" + "\n\nb\n" + "1\n"
    shown = words("draw-poker play --seed 1", typed)
    assert "the places are 1 to 3" in shown and "unknown card 'zz'" in shown
    points = [int(one) for one in re.findall(r"(?:You win|You lose|A tie): (\S+)", shown)]
    assert points[1] == -1
    assert shown.endswith(f"After 3 hands your score is {sum(points):+}.")
