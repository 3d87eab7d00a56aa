import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from glyphs.image.blobs import find_blobs
from glyphs.image.geometry import Box
from glyphs.ocr import writing
from glyphs.ocr.field_reader import FieldReader
from glyphs.ocr.recogniser import Character
from glyphs.values.field import Role
from glyphs.values.field_values import Vocabulary
from glyphs.values.readings import Reading, Way
from tests.reading.drawing import (
    SANS,
    SERIF,
    WHITE,
    chip,
    compressed,
    line,
    read,
    reading,
    write,
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("1.stack", "$1,420", "1420"),
        ("1.stack", "1.420,50 €", "1420.50"),
        ("1.stack", "12.5K", "12500~100"),
        ("1.stack", "37.5 BB", "37.5~0.1 BB"),
        ("1.stack", "All-In", "0"),
        ("1.stack", "Sitting Out", None),
        ("1.stack", "Time 15", None),
        ("1.stack", "Empty Seat", ""),
        ("1.name", "Z", None),
        ("1.name", "Zo", "Zo"),
        ("1.bet", "7", "7"),
        ("1.bet", "1,000,000", "1000000"),
        ("total", "Total pot: £0.05", "0.05"),
        ("total", "Bote 1 420", "1420"),
        ("currency", "Pot: €3", "€"),
        ("currency", "", None),
        ("hand", "Hand #163928287213", "163928287213"),
        ("hand", "Nr 15,656,988,568", "15656988568"),
        ("1.name", "José_Yeti 77", "José_Yeti 77"),
        ("1.name", "rèx", "rèx"),
        ("1.name", "venõm", "venõm"),
        ("1.name", "_ace_", "_ace_"),
        ("1.name", "", ""),
        ("1.label", "Raise to $12", "raise"),
        ("1.label", "POST BB", "post"),
        ("1.label", "Thinking", "other"),
    ],
)
def test_a_box_and_a_kind_are_enough(field, text, value):
    assert read(line(text), field) == value


@pytest.mark.parametrize(
    "style",
    [
        {"paper": (240, 240, 235), "ink": (30, 30, 30)},
        {"paper": (15, 15, 15), "ink": (80, 80, 80)},
        {"paper": (232, 73, 13), "smooth": False},
        {"ink": (250, 220, 90), "font": SERIF, "x": 160, "anchor": "rm"},
    ],
)
def test_colour_dimming_and_alignment_do_not_matter(style):
    assert read(line("$20.86", **style), "1.stack") == "20.86"


def test_a_name_may_run_from_a_dark_background_onto_a_light_one():
    image = Image.new("RGB", (110, 18), (40, 40, 40))
    image.paste((150, 150, 150), (70, 0, 110, 18))
    assert read(write(image, "WalkingDuck9", (8, 9), (215, 215, 215)), "1.name") == "WalkingDuck9"


@pytest.mark.parametrize("piles", [1, 2, 3])
def test_chips_beside_a_bet_are_no_part_of_it(piles):
    image, bare = line("$3.75", x=28 * piles + 10), line("")
    for pile in range(piles):
        chip(image, 15 + 28 * pile)
        chip(bare, 15 + 28 * pile)
    assert (read(image, "1.bet"), read(bare, "1.bet")) == ("3.75", "")


@pytest.mark.slow
def test_an_amount_that_is_partly_hidden_is_unreadable():
    assert {read(chip(line("987,654", x=40), x), "1.bet") for x in range(32, 98, 4)} == {None}
    assert {read(line("987654", x=x), "1.bet") for x in (-4, -11, -19, 128, 136)} == {None}


@pytest.mark.slow
def test_poor_pictures_give_the_amount_or_nothing():
    dice, right = random.Random(1), 0
    for _ in range(60):
        value = f"{dice.randrange(10 ** dice.randint(1, 3))}.{dice.randrange(100):02}"
        style = {"size": dice.randint(12, 16), "font": dice.choice((SANS, SERIF))}
        small = compressed(line(dice.choice("$€ ") + value, **style).resize((128, 17)))
        got = read(small.resize((170, 22), Image.Resampling.LANCZOS), "1.stack")
        assert got in (value, None)
        right += got == value
    assert right >= 50


@pytest.mark.parametrize(("text", "heard"), [("2.79", {".": ""}), ("$79", {"$": "5"})])
def test_the_strokes_overrule_a_recogniser_that_is_sure_and_wrong(monkeypatch, text, heard):
    def mishear(*arguments, recognise=writing.recognise):
        said = ((heard.get(c.text, c.text), c.x) for c in recognise(*arguments))
        return [Character(text, 1.0, x, {text: 1.0}) for text, x in said if text]

    assert read(line(text, size=17), "1.stack") == text.strip("$")
    monkeypatch.setattr(writing, "recognise", mishear)
    assert read(line(text, size=17), "1.stack") is None


def test_a_name_in_letters_that_the_recogniser_lacks_is_not_read_as_its_remains():
    assert read(line("Max Дмитрий Жуков"), "1.name") != "Max"


def test_side_pots_are_added_and_one_unreadable_spoils_the_sum():
    boxes = {"box": Box(0, 0, 56, 22), "also": (Box(56, 0, 56, 22), Box(112, 0, 56, 22))}
    assert read(write(line("1.25"), "30", (125, 11)), "pot", **boxes) == "31.25"
    assert read(write(line("1.25"), "3.0.0", (125, 11)), "pot", **boxes) is None


def test_a_grid_tells_a_bet_from_its_neighbour_in_the_same_row():
    image = write(line("400", x=36), "25", (108, 11))
    assert read(image, "1.bet", grid=(6, 30)) == "400"
    assert read(image, "2.bet", grid=(164, -40)) == "25"


def test_an_ink_picks_out_writing_of_its_hue():
    blue, dark = (105, 190, 228), (20, 20, 20)
    assert read(line("Fold", dark, ink=blue), "1.label", ink=blue) == "fold"
    assert read(line("Fold", dark, ink=WHITE), "1.label", ink=blue) == ""


def test_grain_alone_does_not_ask_the_recogniser_again(monkeypatch):
    reader, clean = FieldReader(), np.asarray(line("1,386"))
    assert read(Image.fromarray(clean), "1.stack", reader) == "1386"
    assert read(line("1,388"), "1.stack", reader) == "1388"
    monkeypatch.setattr(writing, "recognise", None)
    grainy = (clean + np.random.default_rng(1).normal(0, 4, clean.shape)).clip(0, 255)
    assert read(Image.fromarray(grainy.astype(np.uint8)), "1.stack", reader) == "1386"


def test_learned_glyphs_are_asked_before_the_recogniser():
    class Knowing:
        def read_line(self, field, line):
            return Reading("Pot: $9", 1.0)

    assert reading(line("Pot: $5"), "total").way is Way.RECOGNISER
    assert reading(line("Pot: $5"), "total", FieldReader().with_glyphs(Knowing()))[:3:2] == (
        "9",
        "learned",
    )


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("Höj $4", "word", "raise"),
        ("AII ln", "word", "all_in"),
        ("call911", "word", None),
        ("底池：$40", "amount", "40"),
        ("l $50", "amount", None),
        ("50", "amount", None),
        ("$1,50", "amount", None),
    ],
)
def test_a_profile_adds_words_and_narrows_amounts(text, kind, value):
    vocabulary = Vocabulary({"raise": ["höj"]}, signs=["$"], decimals=0)
    assert vocabulary.value(text, kind, Role.POT) == value


@given(arrays(np.uint8, st.tuples(st.integers(4, 24), st.integers(4, 40), st.just(3))))
def test_any_pixels_in_a_box_of_any_size_get_a_reading(pixels):
    for field in ("1.stack", "1.name", "board1"):
        assert 0 <= reading(Image.fromarray(pixels), field).confidence <= 1.001


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)))
def test_blobs_are_what_a_flood_fills(mask):
    labels, blobs = find_blobs(mask)
    assert ((labels > 0) == mask).all()
    for blob in blobs:
        y, x = np.argwhere(labels == blob.label)[0].tolist()
        reached = np.zeros_like(mask)
        reached[y, x] = True
        for _ in range(mask.size):
            grown = np.lib.stride_tricks.sliding_window_view(np.pad(reached, 1), (3, 3))
            reached = grown.any(axis=(2, 3)) & mask
        assert (reached == (labels == blob.label)).all() and blob.area == reached.sum()
        assert Image.fromarray(reached).getbbox() == blob.box.corners
