import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pipeline.models.groups import draws
from pipeline.models.keys import Acted, Held, RoundPlayed, Showed, fact_of, key_of
from pipeline.models.observations import observations
from pipeline.models.spots import CALL, FOLD, RAISE, Lead, Place, Situation, decisions_of
from pipeline.odds.cards import parse_cards
from pipeline.odds.ranges import CLASSES
from pipeline.poker.records import Status
from pipeline.poker.rules import Limit
from tests.models.hands import at, played, spots

BOARD = "Kd 9h 4c 2s Jd"
TO_THE_RIVER = "6 f c / c c / c c / c 10 c"


def facts(hand, kind):
    return {
        seat: [fact for key in counts.elements() if isinstance(fact := fact_of(key), kind)]
        for seat, counts in observations(hand).items()
    }


def below(*limits):
    return [st.integers(0, limit - 1) for limit in limits]


@given(
    st.builds(Acted, st.builds(Situation, *below(2, 4, 5, 5, 3, 11, 2, 2, 3, 2)), *below(6))
    | st.builds(Held, *below(2, 4, 5, 3, 11, 169, 6))
    | st.builds(Showed, *below(2, 2))
    | st.builds(
        RoundPlayed,
        *below(2, 4, 11),
        st.lists(st.tuples(*below(5, 5, 3)), min_size=1, unique_by=lambda turn: turn[0]).map(
            lambda turns: tuple(sorted(turns))
        ),
    )
)
def test_every_fact_has_a_key_of_its_own_that_fits_31_bits(fact):
    key = key_of(fact)
    assert 0 <= key < 2**31
    assert (fact_of(key), type(fact_of(key))) == (fact, type(fact))


def test_a_player_who_folds_at_once_costs_two_keys():
    assert [len(counts) for counts in observations(played("f f")).values()] == [2, 2]


def test_a_partial_hand_teaches_nothing():
    assert observations(replace(played("6 f f"), status=Status.PARTIAL)) == {}


def test_places_count_back_from_the_button():
    hand = played("f f f f c 8 f", players=6)
    places = [Place(spot.situation.place).name for spot in spots(hand)[:6]]
    assert places == ["LOJACK", "HIJACK", "CUTOFF", "BUTTON", "SMALL_BLIND", "BIG_BLIND"]


def test_heads_up_the_button_is_first_before_the_flop_and_in_position_after_it():
    hand = played("6 c / c 4 f", board=BOARD, players=2)
    seen = [(s.seat, s.situation.place, s.situation.lead, s.situation.earlier) for s in spots(hand)]
    assert seen == [
        (1, Place.HEADS_UP_BUTTON, Lead.NOBODY, 0),
        (2, Place.HEADS_UP_BLIND, Lead.NOBODY, 0),
        (2, Place.OUT_OF_POSITION, Lead.OTHER, 0),
        (1, Place.IN_POSITION, Lead.OWN, 0),
        (2, Place.OUT_OF_POSITION, Lead.OTHER, CALL),
    ]


@pytest.mark.parametrize(("bet", "size"), [(8, 0), (9, 1), (16, 1), (17, 2), (25, 2), (26, 3)])
def test_a_bet_is_sized_by_its_share_of_the_pot(bet, size):
    *_, (made, _), (faced, _) = decisions_of(played(f"10 c / {bet} f", board=BOARD, players=2))
    assert (made.outcome, faced.spot.situation.price) == (RAISE + size, 1 + size)


def test_chips_that_nobody_can_call_do_not_make_a_bet_larger():
    hand = played("10 c / 190 f", board=BOARD, stacks=[15, 200])
    assert [decision.outcome for decision, _ in decisions_of(hand)][2] == RAISE


def test_cards_seen_only_at_a_showdown_are_not_counted_with_actions():
    hand = played(TO_THE_RIVER, {2: "KsQs", 3: "7c6c"}, BOARD)
    assert facts(hand, Held) == {1: [], 2: [], 3: []}
    heads_up = played("6 c / c c / c c / c c", {1: "KsQs", 2: "7c6c"}, BOARD, players=2)
    assert facts(heads_up, Held) == {1: [], 2: []}


def test_the_heros_cards_count_even_when_folded():
    (held,) = facts(played("f f", {3: "7c2d"}, hero=3), Held)[3]
    assert (CLASSES[held.group], held.outcome) == ("72o", FOLD)


def test_all_cards_count_in_a_record_that_has_even_the_folded_ones():
    hand = played(TO_THE_RIVER, {1: "8s3d", 2: "KsQs", 3: "7c6c"}, BOARD)
    assert {seat: len(held) for seat, held in facts(hand, Held).items()} == {1: 1, 2: 5, 3: 4}


@pytest.mark.parametrize(("cards", "bluff"), [("7c6c", 1), ("KcJc", 0)])
def test_a_called_river_bet_tells_whether_it_was_a_bluff(cards, bluff):
    hand = played(TO_THE_RIVER, {2: "KsQs", 3: cards}, BOARD)
    assert facts(hand, Showed) == {1: [], 2: [], 3: [Showed(0, bluff)]}


def test_a_bluff_that_is_shown_off_without_being_called_is_not_counted():
    assert facts(played("6 f c / c c / c c / c 10 f", {3: "7c6c"}, BOARD), Showed)[3] == []


def test_a_round_that_ends_on_a_raise_counts_as_going_to_the_cap():
    hand = played("4 f 6 c / 2 4 f", board=BOARD, limit=Limit.FIXED_LIMIT)
    bets = {seat: [r.bets for r in rounds] for seat, rounds in facts(hand, RoundPlayed).items()}
    assert bets == {1: [0], 2: [4, 1], 3: [3, 4]}


def test_draws_are_told_by_their_outs():
    found = draws(parse_cards("9h 8h 2c"))
    hands = ("Ah3h", "JcTd", "7c6d", "QcJd", "AcKd", "Ah3c")
    assert [found[at(cards)] for cards in hands] == [2, 2, 2, 1, 0, 0]
