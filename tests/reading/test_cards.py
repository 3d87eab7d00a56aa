import numpy as np
import pytest
from PIL import Image, ImageDraw

from glyphs.profile.fields import MarkSpec
from harness.pokerth.client import DATA, DECKS
from harness.samples import needs_pokerth
from tests.reading.drawing import (
    FELT,
    FOUR_COLOURS,
    SANS,
    SERIF,
    TWO_COLOURS,
    WHITE,
    card,
    chip,
    compressed,
    read,
)

DECK = [rank + suit for suit in "dhsc" for rank in "23456789TJQKA"]
SOME = DECK[::3]
RED, BLUE = (205, 35, 40), (40, 70, 170)


@pytest.mark.slow
@pytest.mark.parametrize(("colours", "font"), [(TWO_COLOURS, SANS), (FOUR_COLOURS, SERIF)])
def test_every_card_is_read_with_no_sheet(colours, font):
    assert [read(card(name, colours, font), "board1") for name in DECK] == DECK


@pytest.mark.slow
@needs_pokerth
@pytest.mark.parametrize("deck", DECKS)
def test_real_decks_are_read_with_no_sheet(deck):
    for code, name in enumerate(DECK):
        face = Image.open(f"{DATA}gfx/cards/{deck}/{code}.png").convert("RGBA")
        felt = Image.new("RGB", (28, 57), FELT)
        felt.paste(face, (2, 3), face)
        assert read(felt, "board1") == name


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw",
    [
        lambda name: card(name).point(lambda level: level // 2),
        lambda name: card(name, top=1),
        lambda name: card(name, beside=True),
        lambda name: compressed(card(name)),
    ],
    ids=["dimmed", "raised", "suit beside rank", "compressed"],
)
def test_cards_are_read_however_they_are_shown(draw):
    assert [read(draw(name), "board1") for name in SOME] == SOME


@pytest.mark.slow
def test_a_card_that_is_blurred_or_half_covered_is_never_another():
    for name in SOME:
        blurred = compressed(card(name).resize((26, 36)), 50).resize((44, 60))
        assert read(blurred, "board1") in (name, None)
        for y in (20, 32, 44):
            assert read(chip(card(name), 26, y), "board1") in (name, None)


@pytest.mark.parametrize("felt", [FELT, (95, 95, 95), (225, 225, 225)])
def test_felt_and_backs_are_no_faces(felt):
    marks = (MarkSpec("back", BLUE),)
    image = Image.new("RGB", (44, 60), felt)
    ImageDraw.Draw(image).regular_polygon((20, 30, 14), 3, fill=tuple(c - 25 for c in felt))
    assert read(image, "1.card1", marks=marks) == ""
    ImageDraw.Draw(image).rounded_rectangle((2, 8, 60, 80), 4, BLUE, WHITE, 2)
    assert read(image, "1.card1", marks=marks) == "back"


def test_a_mark_is_the_colour_that_fills_its_box():
    marks = (MarkSpec("fold", RED), MarkSpec("call", BLUE))

    def icon(*colours):
        image = Image.new("RGB", (20, 20), FELT)
        for place, colour in enumerate(colours):
            image.paste(colour, (8 * place, 0, 8 * place + 8, 20))
        return read(image, "1.label", kind="mark", marks=marks)

    assert [icon(), icon(RED), icon(BLUE), icon(RED, BLUE)] == ["", "fold", "call", None]


@pytest.mark.parametrize("x", np.linspace(16, 180, 4).astype(int).tolist())
def test_a_disc_is_found_anywhere_in_its_box_and_told_from_chips_and_pips(x):
    marks = (MarkSpec("button", RED, share=0.4, disc=(26, 26), rim=WHITE),)
    felt = Image.new("RGB", (200, 60), FELT)
    button, pip = felt.copy(), felt.copy()
    ImageDraw.Draw(button).ellipse((x - 13, 17, x + 12, 42), RED, WHITE, 5)
    pip.paste(WHITE, (x - 25, 0, x + 25, 60))
    ImageDraw.Draw(pip).ellipse((x - 8, 22, x + 7, 37), RED)
    values = [read(image, "1.marker", marks=marks) for image in (button, pip, chip(felt, x, 30))]
    assert values == ["button", "", ""]
