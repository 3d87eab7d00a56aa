"""What other programs need of an export. The keys are those of Open Hand History 1.4.6."""

import json
import re

import pytest
from msgspec.structs import replace

from pipeline.poker.dedupe.identity import with_id
from pipeline.poker.records import Tournament
from pipeline.poker.rules import Limit
from tests.histories.cases import CASES, PLAIN
from tests.histories.test_round_trips import FORMATS
from tests.histories.texts import one, read, written

HAND = one(PLAIN)
REQUIRED = {
    *("spec_version", "site_name", "network_name", "internal_version", "tournament"),
    *("game_number", "start_date_utc", "table_name", "game_type", "bet_limit", "table_size"),
    *("currency", "dealer_seat", "ante_amount", "hero_player_id", "players", "rounds", "pots"),
}
REQUIRED_OF_A_TOURNAMENT = {
    *("tournament_number", "name", "start_date_utc", "currency", "initial_stack", "type", "speed")
}


def exported(hand):
    return json.loads(written([hand], "ohh"))["ohh"]


def in_tournament(buy_in):
    return replace(HAND, currency="chips", tournament=Tournament("77", buy_in, "II"))


def test_game_numbers_differ_between_games_and_a_sites_own_is_kept():
    hands = [one(text) for text, _ in CASES.values()][:4]
    hands = [
        with_id(replace(h, hand_id=n)) for h, n in zip(hands, ["1", "1", None, None], strict=True)
    ]
    assert len({exported(hand)["game_number"] for hand in hands}) == 4
    assert [hand.hand_id for hand in read(written(hands, "ohh"))] == ["1", "1", None, None]
    assert exported(replace(HAND, hand_id="RC700100200"))["game_number"] == "RC700100200"


@pytest.mark.parametrize(
    ("buy_in", "parts"),
    [
        ("$5+$1 USD", ("USD", 5, 0, 1)),
        ("€4.50+€4.50+€1", ("EUR", 4.5, 4.5, 1)),
        ("$1,050", ("USD", 1050, 0, 0)),
        ("2000+110", ("XPM", 2000, 0, 110)),
        ("Freeroll", ("XXX", 0, 0, 0)),
        (None, ("XXX", 0, 0, 0)),
    ],
)
def test_a_tournament_has_every_required_key_and_its_buy_in(buy_in, parts):
    hand = in_tournament(buy_in)
    body = exported(replace(hand, hero=None))
    info = body["tournament_info"]
    assert body.keys() >= REQUIRED and info.keys() >= REQUIRED_OF_A_TOURNAMENT
    assert info["speed"].keys() == {"type", "round_time"}
    keys = ("currency", "buyin_amount", "bounty_fee_amount", "fee_amount")
    assert tuple(info[key] for key in keys) == parts
    assert [one(written([hand], form)).tournament for form in FORMATS] == [hand.tournament] * 4


def test_another_programs_buy_in_is_read_from_its_amounts():
    body = exported(in_tournament("$4.70+$0.30 USD"))
    del body["railbird"]
    assert one(json.dumps({"ohh": body})).tournament == Tournament("77", "$4.70+$0.30 USD")


@pytest.mark.parametrize(
    ("currency", "code"),
    [("play", "XPM"), ("chips", "XPM"), ("EUR", "EUR"), ("unknown", "XXX"), ("₮", "XXX")],
)
def test_currencies_have_the_formats_own_marks_and_come_back(currency, code):
    hand = replace(HAND, currency=currency)
    assert exported(hand)["currency"] == code
    table = written([hand], "pokerstars").split("\n")[1]
    assert bool(re.search(r"9-max \(Play Money\) Seat #3", table)) == (code == "XPM")
    assert {one(written([hand], form)).currency for form in FORMATS} == {currency}


@pytest.mark.parametrize("code", ["XPM", "PPC", "PM"])
def test_every_code_for_play_money_is_read(code):
    assert one(json.dumps({"ohh": exported(HAND) | {"currency": code}})).currency == "play"


def test_a_limit_that_the_specification_lacks_is_no_flag():
    hand = replace(HAND, limit=Limit.POT_LIMIT_PREFLOP)
    assert exported(hand)["flags"] == []
    assert one(written([hand], "ohh")).limit == hand.limit
