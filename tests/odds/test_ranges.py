from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pokerkit import parse_range as pokerkit_range

from pipeline.odds.cards import parse_cards
from pipeline.odds.ranges import (
    CLASS_OF,
    CLASSES,
    HOLDINGS,
    holding_index,
    holding_name,
    parse_range,
)
from railbird import RailbirdError


def held(text):
    weights = parse_range(text)
    return {holding_name(at): weights[at] for at in weights.nonzero()[0]}


@pytest.mark.parametrize(
    "text", ["QQ+,AKs", "AK", "AsKd", "22-55", "ATo+", "K9+", "T9s-65s", "72o 33"]
)
def test_ranges_hold_what_pokerkit_says(text):
    expected = {frozenset(map(repr, holding)) for holding in pokerkit_range(text)}
    assert {frozenset((name[:2], name[2:])) for name in held(text)} == expected


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("qq+; kas", "QQ+,AKs"),
        ("A10s+", "ATs+"),
        ("1010", "TT"),
        ("A5s-A2s", "A5s,A4s,A3s,A2s"),
        ("A2s – A5s", "A5s-A2s"),
        ("k♦ A♠", "AsKd"),
        ("[As, Kd]", "AsKd"),
        ("Any", "random"),
    ],
)
def test_spelling_does_not_matter(typed, plain):
    assert held(typed) == held(plain)


def test_a_later_weight_replaces_an_earlier_one():
    assert held("AKs:50%, AsKs, AhKh:0, AdKd:.25") == {"AsKs": 1, "AdKd": 0.25, "AcKc": 0.5}


def test_holdings_are_named_and_classed():
    names = [CLASSES[place] for place in CLASS_OF]
    assert names[holding_index(parse_cards("2h7h"))] == "72s"
    assert names[holding_index(parse_cards("KdAs"))] == "AKo"
    assert [holding_index(hole[::-1]) for hole in HOLDINGS] == list(range(1326))
    assert Counter(Counter(names).values()) == {6: 13, 4: 78, 12: 78}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AsAs", "repeated card: As"),
        ("AsKx", "unknown card 'Kx'"),
        ("AsKdQh", "two cards, not 3"),
        ("QQ+,AX", "'AX' is not a hand or a range"),
        ("AAs", "neither suited nor offsuit"),
        ("AKs-Q9s", "share their high card"),
        ("A5s-A2o", "suited or offsuit alike"),
        ("AA:2", "from 0 to 1"),
        ("AA:nan", "from 0 to 1"),
        ("AA:0", "no hands"),
        ("", "no hands"),
        pytest.param("AA," * 20_000, "at most 50,000", id="long"),
    ],
)
def test_a_bad_range_is_named(text, message):
    with pytest.raises(RailbirdError, match=message):
        parse_range(text)


@given(st.text("AKT1029sodh+-:,.% ♠", max_size=9))
def test_any_text_is_a_range_or_is_refused(text):
    try:
        weights = parse_range(text)
    except RailbirdError:
        return
    assert 0 <= weights.min() <= weights.max() <= 1
