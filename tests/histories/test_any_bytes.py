"""Files as people save them, and as accidents leave them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.formats.reader import BLOCK, LONGEST_HAND, HistoryReader, NoHistoryError
from pipeline.formats.registry import EXPORTS
from pipeline.importing.parser_pool import parse_all
from pipeline.store.rows import Derived
from tests.histories.cases import CASES, PLAIN
from tests.histories.test_round_trips import FORMATS
from tests.histories.texts import one, read, written

HANDS = [one(re.sub(r"\bB\b", "Björn €", text)) for text, _ in CASES.values()]
TEXTS = {form: written(HANDS, form) for form in FORMATS}
TOKENS = [
    *("", "0", "-1", "1e999", "9" * 30, "0.00001", "inf", "nan", "null", "true", "[]", "{}", '""'),
    *('"\\u0000"', '"\\ud800"', "\0", "\n", "As", "p9", "10", "3", "[" * 3000, "Seat", "folds"),
]


def parse(data, block=BLOCK):
    try:
        reader = HistoryReader("file", data[:BLOCK])
    except NoHistoryError:
        return [], []
    texts = [p for at in range(0, len(data), block) for p in reader.feed(data[at : at + block])]
    texts += reader.finish()
    return texts, parse_all(texts)


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [
        *((encoding, "\r\n") for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(("utf-16-le", "\r"), ("utf-16-be", " \n\n"), ("utf-8", "\r\r\n")),
    ],
)
def test_encodings_line_ends_and_blank_lines_change_nothing(form, encoding, ending):
    saved = ("\n" + TEXTS[form].rstrip()).replace("\n", ending).encode(encoding)
    assert read(saved) == read(TEXTS[form])


def test_cp1252_that_first_shows_after_a_block_of_utf8_is_read_too():
    text = re.sub(r"\bB\b", "Björn €", PLAIN)
    hands = read(text.encode() + b"\n" * BLOCK + text.encode("cp1252"))
    assert [hand.seats[1].name for hand in hands] == ["Björn €"] * 2


@pytest.mark.parametrize("form", FORMATS)
def test_files_joined_with_their_marks_and_no_blank_lines(form):
    saved = re.sub("\n+", "\n", TEXTS[form]).encode("utf-8-sig")
    assert read(saved * 2) == read(TEXTS[form]) * 2


@pytest.mark.parametrize("form", FORMATS)
def test_where_the_blocks_fall_changes_nothing(form):
    data = TEXTS[form].replace("\n", "\r\n").encode("utf-16")
    assert parse(data, 37) == parse(data)


def test_a_bad_hand_costs_only_itself_and_has_its_line():
    headless = PLAIN.partition("\n")[2]
    endless = PLAIN + "noise\n" * LONGEST_HAND
    texts, found = parse((PLAIN + headless + endless + PLAIN).encode())
    each = PLAIN.count("\n")
    assert [text.line for text in texts] == [
        1,
        each + 1,
        2 * each,
        3 * each + LONGEST_HAND,
    ]
    assert [isinstance(result, Derived) for result in found] == [True, False, False, True]
    assert "missing or damaged" in found[1].cause
    assert "longer than" in found[2].cause


@pytest.mark.parametrize("opening", ['{"exported_by": "x", ', '"players"', "7", ""])
def test_open_hand_histories_are_read_whatever_stands_before_their_key(opening):
    texts = [written([hand], "ohh") for hand in HANDS[:3]]
    odd = [texts[0], *(opening + text.lstrip()[1:] for text in texts[1:])]
    assert read("".join(odd)) == read("".join(texts)) and len(read("".join(odd))) == 3


@pytest.mark.parametrize("block", [50, BLOCK])
def test_an_open_hand_history_whose_key_is_damaged_is_refused_alone(block):
    first, second, third = (written([hand], "ohh") for hand in HANDS[:3])
    found = parse((first + second.replace('"ohh"', '"oh"') + third).encode(), block)[1]
    assert [isinstance(result, Derived) for result in found] == [True, False, True]
    assert "missing or damaged" in found[1].cause


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=200)
@given(data=st.data())
def test_no_damage_crashes_a_parser_or_unbalances_a_verified_hand(form, data):
    text = written([data.draw(st.sampled_from(HANDS))], form)
    tokens = re.findall(r'"[^"\n]*"|[\w.]+|\s|.', text)
    rng = data.draw(st.randoms(use_true_random=True))
    for _ in range(rng.randint(1, 3)):
        tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([TOKENS, tokens]))
    lines = "".join(tokens).split("\n")
    if rng.random() < 0.3:
        lines.insert(rng.randrange(len(lines)), rng.choice(lines))
    for result in parse("\n".join(lines).encode())[1]:
        if not isinstance(result, Derived):
            continue
        hand = result.hand
        assert all(f.write(hand, 1, None).encode() for f in EXPORTS.values() if f.can_write(hand))
        if result.verified:
            house = hand.rake + sum(c.forfeited - c.amount for c in hand.cash_outs)
            assert sum(seat.net for seat in hand.seats) + house == 0
            assert all(seat.net >= -seat.stack for seat in hand.seats)
        else:
            assert hand.problems


def test_records_that_a_json_tool_has_sorted_indented_or_put_in_an_array():
    records = [json.loads(line) for line in TEXTS["jsonl"].splitlines()]
    one_by_one = "\n".join(json.dumps(record, indent=2, sort_keys=True) for record in records)
    for text in (json.dumps(records), json.dumps(records, indent=1, sort_keys=True), one_by_one):
        assert read(text) == HANDS


def test_text_copied_from_a_web_page():
    assert read(PLAIN.replace(" ", "\xa0")) == read(PLAIN)
