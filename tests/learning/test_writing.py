from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from glyphs.learning.fonts import draft
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.values.field import parse_field
from glyphs.values.readings import Reading, Way
from tests.learning.taught import (
    FINE,
    SANS,
    SERIF,
    TOUCHING,
    amounts,
    learned_from,
    lettered,
    line,
    names,
    read,
    sample,
    stacks,
)


def amended(state, pen, text, said, sure=True):
    recognised = Reading(said if sure else None, 0.9, Way.RECOGNISER, said)
    return state.sheets().amend(parse_field("1.name"), line(pen, text), recognised)


@pytest.mark.slow
@pytest.mark.parametrize("pen", [SANS, SERIF, FINE, TOUCHING])
def test_new_names_are_read_with_the_letters_of_old_ones(pen):
    state, texts = lettered(pen), names(30, seed=1)
    found = [read(state, pen, text, dimmed=at % 3 == 0) for at, text in enumerate(texts)]
    assert all(got in (text, None) for got, text in zip(found, texts, strict=True))
    assert found.count(None) <= (12 if pen is TOUCHING else 3)  # its spaces are in doubt
    assert [amended(state, pen, text, text).value for text in texts] == texts


@pytest.mark.slow
@pytest.mark.parametrize("pen", [SANS._replace(size=11), FINE._replace(size=11, noise=5)])
@pytest.mark.parametrize("missing", "05689")
def test_an_unlearned_digit_is_never_read_as_a_learned_one(pen, missing):
    others = "0123456789".replace(missing, "")
    state = learned_from(stacks(pen, amounts(20, others)))
    for text in amounts(8, others, seed=1):
        assert read(state, pen, text[:2] + missing + text[3:], "1.stack") is None
    known = amounts(8, others, seed=2)
    assert sum(read(state, pen, text, "1.stack") == text for text in known) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("pen", [SANS, SERIF, FINE])
@pytest.mark.parametrize("text", ["bél Oak", "lím Ace", "Tim, rex", "Qak den", "Çow gus", "rèx"])
def test_an_unlearned_letter_is_left_to_the_recogniser_and_its_word_is_taken(pen, text):
    assert read(lettered(pen), pen, text) is None
    assert amended(lettered(pen), pen, text, text).value == text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ivo lim B", "lvo Iim B"),
        ("Oak10B", "0ak1OB"),
        ("Cow SunB", "cow sunB"),
        ("ma_rexB", "ma rexB"),
        ("Tim.bellB", "Tim. belB"),
        ("gus Zen", "gus zen"),
        ("Ned gusW", "Nedgusw"),
    ],
)
def test_known_glyphs_correct_a_name_with_one_unknown_letter(text, said):
    assert amended(lettered(SANS), SANS, text, said).value == text


def test_a_reading_that_the_glyphs_refute_is_unreadable():
    assert amended(lettered(SANS), SANS, "denЖrex", "denmrex").value is None


def test_known_digits_refute_a_misread_amount_but_not_one_with_a_new_sign():
    sheets = learned_from(stacks(SANS, amounts(20)), stacks(SANS, amounts(9, seed=1))).sheets()

    def verdict(text, said):
        return sheets.amend(
            parse_field("pot"), line(SANS, text), Reading(said, 1, Way.RECOGNISER, said)
        )

    assert verdict("$9,950", "$9,550").value is None
    assert verdict("$9,950", "$9,950") is None


def test_an_unknown_letter_is_not_taken_from_an_unsure_recogniser():
    assert amended(lettered(SANS), SANS, "Ivo B", "Ivo B", sure=False) is None
    assert amended(lettered(SANS), SANS, "Ivo lim", "lvo lim", sure=False).value == "Ivo lim"


def test_a_line_in_another_font_is_left_alone():
    assert read(lettered(SANS), SERIF, "Ace den") is None
    assert amended(lettered(SANS), SERIF, "Ace den", "Ace den") is None


@pytest.mark.parametrize("shape", [(1, 1), (20, 1), (20, 150), (200, 30)])
@pytest.mark.parametrize("ink", [0, 1])
def test_what_is_no_writing_is_neither_read_nor_learned(shape, ink):
    state, block = lettered(SANS), np.full(shape, ink, np.float32)
    sheets, seen = state.sheets(), line(SANS, "Ace")._replace(coverage=block)
    assert sheets.read_line(parse_field("1.name"), seen) is None
    assert (
        sheets.amend(parse_field("1.name"), seen, Reading("Ace", 1, Way.RECOGNISER, "Ace")) is None
    )
    state.learn([Sample("1.name", block, name) for name in names(8)], 0)
    assert state.sheets().known() == sheets.known()


@pytest.mark.slow
def test_votes_settle_what_the_recogniser_confuses():
    rng = Random(1)
    mistakes = {"I": "l", "l": "I", "O": "0", "0": "O", "S": "s", "C": "c", "_": " "}

    def misread(text):
        return "".join(mistakes.get(c, c) if rng.random() < 0.3 else c for c in text)

    samples = [sample(SANS, name, misread(name)) for name in names(90)]
    state = learned_from(samples[:30], samples[30:60], samples[60:])
    for text in ("Ivo lim", "Oak10", "CowSun", "ma_bel"):
        assert read(state, SANS, text) == text


@pytest.mark.slow
def test_where_a_font_draws_two_letters_alike_the_recogniser_chooses():
    def drawn(text):
        return text.replace("I", "l")

    few = learned_from([sample(SANS, drawn(name)) for name in names(40)])
    assert read(few, SANS, "MlST") is None
    assert amended(few, SANS, "MlST", "MIST").value == "MIST"
    assert amended(few, SANS, "Mlub", "MIub").value == "Mlub"
    many = learned_from([sample(SANS, drawn(name), name) for name in names(40)])
    assert read(many, SANS, "hislsme") is None
    assert amended(many, SANS, "hislsme", "hisIsme").value == "hisIsme"


def test_a_narrow_s_is_still_an_s():
    face = lettered(SANS).words.drafts[0].face
    image, sizes = face.by_text["s"].image, face.sizes._replace(width=2 * face.sizes.width)
    assert [character for character in "sS$" if sizes.allow(character, image)] == ["s"]


def test_a_letter_that_has_lost_a_stroke_is_not_refuted():
    seen = line(SANS, "denp")
    coverage = seen.coverage.copy()
    coverage[seen.rows[1] + 1 :] = 0
    recognised = Reading("denp", 1, Way.RECOGNISER, "denp")
    found = (
        lettered(SANS)
        .sheets()
        .amend(parse_field("1.name"), seen._replace(coverage=coverage), recognised)
    )
    assert found.value == "denp"


def test_one_name_seen_again_and_again_teaches_nothing():
    state = learned_from(*[[sample(SANS, "Ace bel 42")]] * 20)
    assert not state.sheets().known()


def test_digits_are_learned_only_from_confirmed_amounts():
    texts = amounts(20)
    for verdict in (SampleVerdict.NONE, SampleVerdict.OVERRULED):
        assert not learned_from(stacks(SANS, texts, verdict)).sheets().known()
    assert read(learned_from(stacks(SANS, texts)), SANS, "$1034.79", "pot") == "$1034.79"
    assert read(lettered(SANS), SANS, "4210", "pot") is None


def test_a_second_font_is_learned_beside_the_first():
    state = learned_from(stacks(SANS, amounts(20)), stacks(SERIF, amounts(20)))
    assert [read(state, pen, "$97.25", "pot") for pen in (SANS, SERIF)] == ["$97.25"] * 2


def test_two_beginnings_of_one_font_become_one_typeface():
    halves = [[sample(SANS, t[1:3] + t[4:]) for t in amounts(12, d)] for d in ("0123", "56789")]
    state = learned_from(*halves)
    assert len(state.words.drafts) == 2
    for seed in (1, 2):
        state.learn([sample(SANS, t[1:3] + t[4:]) for t in amounts(30, seed=seed)], 0)
    assert len(state.words.drafts) == 1
    assert read(state, SANS, "0918273") == "0918273"


@pytest.mark.slow
def test_glyphs_that_never_repeat_are_not_learned_and_are_tried_ever_less_often(monkeypatch):
    tries, make = [], draft.Draft.from_examples
    monkeypatch.setattr(
        draft.Draft, "from_examples", lambda *given: tries.append(1) or make(*given)
    )
    rng = Random(1)
    pens = [pen._replace(size=size / 4) for pen in (FINE, SERIF) for size in range(44, 120)]
    samples = [sample(rng.choice(pens), name) for name in names(100)]
    state = learned_from(*(samples[at : at + 5] for at in range(0, 100, 5)))
    assert not state.sheets().known()
    assert len(tries) == 3


def mislearned():
    """It takes the 7 for a 9, which it has never seen."""
    samples = stacks(SANS, amounts(20, "012345678"))
    state = learned_from([replace(s, text=s.text.replace("7", "9")) for s in samples])
    assert read(state, SANS, "$17.20", "pot") == "$19.20"
    return state


def misread(text, verdict):
    return sample(SANS, text, text.replace("7", "9"), "pot", verdict, Way.LEARNED)


def test_a_digit_that_the_rules_overrule_is_dropped_and_learned_anew():
    state = mislearned()
    for text in ("$17.20", "$37.20"):
        state.learn(
            [misread(text, SampleVerdict.OVERRULED), misread("$3.20", SampleVerdict.CONFIRMED)], 0
        )
    assert read(state, SANS, "$17.20", "pot") is None
    assert read(state, SANS, "$13.20", "pot") == "$13.20"
    state.learn(stacks(SANS, ["$70.11", "$27.35"]), 0)
    assert read(state, SANS, "$17.20", "pot") == "$17.20"


def test_a_digit_that_spot_checks_keep_contradicting_is_dropped():
    state = mislearned()
    for text in amounts(400, "0127", seed=3):
        if "9" in state.sheets().known():
            state.learn([misread(text, SampleVerdict.NONE)], 0)
    assert set(state.sheets().known()) == set("$.01234568")


def test_a_correction_is_learned_at_once_and_outvotes_the_recogniser():
    taught = learned_from([sample(SANS, "Жук 7", verdict=SampleVerdict.TAUGHT)])
    assert read(taught, SANS, "Жук 7") == "Жук 7"
    state = mislearned()
    state.learn(stacks(SANS, ["$17.20"], SampleVerdict.TAUGHT), 0)
    assert read(state, SANS, "$7.35", "pot") == "$7.35"


def test_examples_are_bounded_and_rare_letters_keep_theirs(monkeypatch):
    monkeypatch.setattr(draft, "MOST_EXAMPLES", 62)
    state = lettered(SANS)
    state.learn([sample(SANS, name) for name in ("Ada Ben", "gus Bim", *names(70, seed=5))], 0)
    assert len(state.words.drafts[0].examples) == 62
    assert read(state, SANS, "Bel") == "Bel"
