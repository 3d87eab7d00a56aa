import numpy as np
import pytest
from PIL import Image

from glyphs.image.geometry import Box
from glyphs.locate.tables import find_tables
from glyphs.reader import table_reader
from glyphs.values.field import parse_field
from harness.pokerth.client import DATA, DECKS
from harness.samples import (
    POKERTH,
    SHORT_STACKS,
    SIX_HANDED,
    field_boxes,
    needs_pokerth,
    still,
    truth,
)

READER = table_reader(POKERTH)


def table(rgb):
    """The picture of the one table on a screen, and its fields' boxes."""
    ((placement, picture),) = find_tables(rgb, [POKERTH])
    return picture.copy(), field_boxes(POKERTH, placement.anchors)


def read(picture, name, box):
    return READER.read(picture, parse_field(name), box)


def read_all(picture, boxes):
    return {name: read(picture, name, box).value for name, box in boxes.items()}


@pytest.fixture
def opening():
    return table(still(SIX_HANDED, 3)[..., 2::-1])


@pytest.mark.slow
@pytest.mark.parametrize("name", [SIX_HANDED, SHORT_STACKS])
def test_a_first_frame_reads_as_the_log_has_it(name):
    values, hand = read_all(*table(still(name, 6)[..., 2::-1])), truth(name)[0]
    assert (values["game"], values["hand"], values["pot"]) == ("1", "1", "0")
    assert values[f"{hand['button']}.marker"] == "button"
    for seat in hand["seats"]:
        at = seat["seat"]
        assert values[f"{at}.name"] == seat["name"]
        assert int(values[f"{at}.stack"]) + int(values[f"{at}.bet"] or 0) == seat["stack"]
    assert {values[f"10.{field}"] for field in ("name", "stack", "card1", "label")} == {""}


def test_grain_and_a_shifted_row_are_tolerated(opening):
    picture, boxes = opening
    grainy = picture + np.random.default_rng(1).normal(0, 3, picture.shape)
    grainy = grainy.clip(0, 255).astype(np.uint8)
    for field, value in (("3.name", "Łukasz"), ("6.name", "fish&chips"), ("hand", "1")):
        assert read(grainy, field, boxes[field]).value == value
    assert read(picture, "hand", boxes["hand"].moved(0, 1)).value == "1"


@pytest.mark.slow
@pytest.mark.parametrize("field", ["2.stack", "2.name", "pot", "1.card1"])
def test_a_smudged_field_is_unreadable_not_something_else(opening, field):
    picture, boxes = opening
    clean = read(picture, field, boxes[field])
    smudge = Box(boxes[field].x + 7, boxes[field].y + 2, 9, 8 if field != "1.card1" else 30)
    ink = POKERTH.fields[parse_field(field)].ink
    picture[smudge.slices] = ink if field != "1.card1" else (0, 0, 255)
    smudged = read(picture, field, boxes[field])
    assert clean.value and clean.confidence > 0.95
    assert smudged.value is None and smudged.confidence < 0.9


def test_an_amount_that_lost_a_digit_is_unreadable(opening):
    picture, boxes = opening
    box = boxes["2.stack"]
    picture[Box(box.x + 33, box.y, 30, box.height).slices] = (22, 90, 0)  # "$1,500" to "$1,50"
    assert read(picture, "2.stack", box).value is None


@pytest.mark.slow
@needs_pokerth
@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("opacity", [1, 0.6, 0.25])
def test_every_card_is_read_however_faded(opening, deck, opacity):
    picture, boxes = opening
    box = boxes["10.card1"]
    for code in range(52):
        card = Image.open(f"{DATA}gfx/cards/{deck}/{code}.png")
        canvas = Image.fromarray(picture)
        canvas.paste(
            card, (box.x - 2, box.y - 1), card.getchannel("A").point(lambda a: a * opacity)
        )
        expected = "23456789TJQKA"[code % 13] + "dhsc"[code // 13]
        assert read(np.asarray(canvas), "10.card1", box).value == expected


@pytest.mark.slow
@needs_pokerth
@pytest.mark.parametrize("deck", DECKS)
def test_a_card_in_mid_flip_is_never_read_as_another(opening, deck):
    picture, boxes = opening
    box = boxes["board1"]
    for code in range(52):
        card = Image.open(f"{DATA}gfx/cards/{deck}/{code}.png")
        for width in range(30, 48, 2):
            canvas, squeezed = Image.fromarray(picture), card.resize((width, 76), Image.NEAREST)
            canvas.paste(squeezed, (box.x - 2 + (48 - width) // 2, box.y - 1), squeezed)
            right = "23456789TJQKA"[code % 13] + "dhsc"[code // 13]
            assert read(np.asarray(canvas), "board1", box).value in (None, "", right)
