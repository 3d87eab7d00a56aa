"""What each winner took from each pot, where a rake makes that a question."""

import re
from collections import defaultdict
from decimal import Decimal

import pytest

from pipeline.formats.reader import BLOCK, HistoryReader
from pipeline.importing.parser_pool import parse_all
from pipeline.store.rows import Derived
from tests.histories.cases import BLINDS, TOURNAMENT
from tests.histories.test_corpus import CORPUS
from tests.histories.test_round_trips import FORMATS
from tests.histories.texts import one, stars, written

# The main pot is 60 and the side pot 40. At 5% the main pot alone reaches the cap of 2.50.
BOTH_POTS = stars(
    "A 20, B 40, C 100",
    BLINDS + "C: raises $38 to $40; A: calls $19 and is all-in; B: calls $38 and is all-in;"
    "flop; turn; river; B: shows [As Ad] (x); C: shows [Qs Qd] (x); B collected $40 from side pot;"
    "A: shows [5s 5d] (x); B collected $57.50 from main pot",
    100,
    "2.50",
)
FOLDED_ALL_IN = stars(
    "A 100, B 1.50, C 10",
    "A: posts small blind $1; B: posts big blind $1.50 and is all-in; C: raises $8 to $10;"
    "A: calls $9; B: folds; flop; turn; river; A: shows [As Ad] (x); C: shows [Qs Qd] (x);"
    "A collected $17 from side pot; A collected $4.50 from main pot",
    "21.50",
    heading=TOURNAMENT,
)


def shares(hand):
    assert hand.problems == ()
    return [[str(share.amount) for share in pot.winners] for pot in hand.pots]


@pytest.mark.parametrize(("main", "side"), [("57.50", "40"), ("59", "38.50"), ("60", "37.50")])
@pytest.mark.parametrize("form", FORMATS)
def test_the_winner_of_two_pots_gets_what_is_collected_from_each(main, side, form):
    text = BOTH_POTS.replace("$40 from", f"${side} from").replace("$57.50", f"${main}")
    assert shares(one(text)) == shares(one(written([one(text)], form))) == [[main], [side]]
    assert one(text).repairs == ()


def test_an_absent_player_who_is_folded_while_all_in_closes_a_pot():
    hand = one(FOLDED_ALL_IN)
    assert shares(hand) == [["4.50"], ["17"]]
    assert [pot.eligible for pot in hand.pots] == [(1, 3), (1, 3)]


def test_pots_without_names_are_told_apart_by_their_size():
    assert shares(one(re.sub("main |side ", "", BOTH_POTS))) == [["57.50"], ["40"]]


def test_a_pot_cannot_pay_more_than_it_holds():
    text = BOTH_POTS.replace("$40 from", "$20 from").replace("$57.50", "$77.50")
    assert one(text).problem_codes == ("payout_wrong",)


def test_a_split_that_the_history_does_not_give_is_called_an_estimate():
    text = BOTH_POTS.replace("B collected $40 from side pot\n", "")
    hand = one(text.replace("$57.50 from main", "$97.50 from"))
    assert shares(hand) == [["57.50"], ["40"]]
    assert "estimated" in hand.repairs[0]


def test_pokerstars_rakes_the_main_pot_first_in_a_history_that_names_no_currency():
    # At 4.5%, the main pot of 30 pays 1.35 of the cap of 2, and the side pot of 40 the rest.
    hand = one(
        "variant = 'NT'\nvenue = 'PokerStars'\nantes = [0, 0, 0]\nmin_bet = 0.25\n"
        "blinds_or_straddles = [0.10, 0.25, 0]\nstarting_stacks = [10, 30, 30]\n"
        "actions = ['d dh p1 5s5d', 'd dh p2 AsAd', 'd dh p3 QsQd', 'p3 cbr 30', 'p1 cc', 'p2 cc',"
        " 'd db 2c7dJh', 'd db 9s', 'd db Kd']\nfinishing_stacks = [0, 68, 0]\n"
    )
    assert shares(hand) == [["28.65"], ["39.35"]]


@pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the histories in ../shared")
def test_every_pot_of_the_corpus_pays_what_its_collected_lines_say():
    checked = {}
    for path in (CORPUS / "pokerstars").rglob("*.txt"):
        data = path.read_bytes()
        reader = HistoryReader("", data[:BLOCK])
        # A hand with one payment has its pot checked by its nets.
        several = [
            text
            for text in (*reader.feed(data), *reader.finish())
            if len(re.findall(r"collected \S+ from|cashed out the", text.text)) > 1
        ]
        for text, result in zip(several, parse_all(several), strict=True):
            if isinstance(result, Derived) and result.verified:
                said = _collected(text.text)
                paid = _paid(result.hand)
                assert {pot: paid.get(pot) for pot in said} == said, (path.name, text.line)
                checked[result.hand.hand_id] = shares(result.hand)
    assert checked["195031355593"] == [["24.47"], ["40.77"]]
    assert len(checked) > 100


def _collected(text):
    said = defaultdict(Decimal)
    for run, part in enumerate(text.split("*** SECOND SHOW DOWN ***"), start=1):
        lines = re.findall(r"^(.+) collected \D?([\d.]+) from (side )?\D*(\d*)$", part, re.M)
        for name, chips, side, number in lines:
            said[run, int(number or bool(side)), name] += Decimal(chips)
    return said


def _paid(hand):
    names = {seat.seat: seat.name for seat in hand.seats}
    return {
        (run, number, names[share.seat]): share.amount
        for run in (1, 2)
        for number, pot in enumerate(pot for pot in hand.pots if pot.run == run)
        for share in pot.winners
    }
