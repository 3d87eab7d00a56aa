import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from glyphs.learning.deck import Deck
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample, SampleVerdict, colours
from glyphs.values.readings import Way

SHAPES = {
    "c": [(11, 20), (14, 25), (17, 27), (12, 29), (13, 33), (9, 33), (10, 29), (5, 27), (8, 25)],
    "d": [(11, 20), (17, 27), (11, 34), (5, 27)],
    "h": [(11, 24), (14, 20), (17, 24), (11, 34), (5, 24), (8, 20)],
    "s": [(11, 20), (17, 29), (12, 29), (13, 33), (9, 33), (10, 29), (5, 29)],
}
TWO_COLOURS = {"c": "black", "d": "firebrick", "h": "firebrick", "s": "black"}
FOUR_COLOURS = TWO_COLOURS | {"c": "green", "d": "blue"}
CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def picture(card, inks=TWO_COLOURS, light=1.0, noise=0):
    draw = ImageDraw.Draw(image := Image.new("RGB", (22, 36), "ivory"))
    draw.text((11, 17), card[0], inks[card[1]], ImageFont.load_default(18), anchor="ms")
    draw.polygon(SHAPES[card[1]], inks[card[1]])
    grain = np.random.default_rng(1).normal(0, noise, (36, 22, 3))
    return colours((np.asarray(image) * light + grain).clip(0, 255).astype(np.uint8))


def show(deck, cards, inks=TWO_COLOURS, verdict=SampleVerdict.CONFIRMED):
    samples = [Sample("board1", picture(card, inks), card, verdict=verdict) for card in cards]
    deck.learn(samples, Origin(), lambda _: None)


def read(deck, *arguments, **options):
    reading = deck.trusted().read(picture(*arguments, **options))
    return reading and reading.value


@pytest.mark.parametrize("inks", [TWO_COLOURS, FOUR_COLOURS])
def test_learned_cards_are_read_though_dimmed_and_no_others_are(inks):
    deck, known = Deck(), CARDS[::3]
    for _ in range(2):
        show(deck, known, inks)
    found = [read(deck, card, inks, light=0.6, noise=3) for card in CARDS]
    assert found == [card if card in known else None for card in CARDS]


def test_a_card_needs_two_verified_hands():
    deck = Deck()
    show(deck, ["8s", "8s"])
    show(deck, ["8s"], verdict=SampleVerdict.NONE)
    assert read(deck, "8s") is None
    show(deck, ["8s"])
    assert read(deck, "8s") == "8s"


def test_a_card_that_a_spot_check_contradicts_is_dropped():
    deck = Deck()
    for way in (Way.RECOGNISER, Way.RECOGNISER, Way.LEARNED):
        assert read(deck, "8s") == ("3s" if way is Way.LEARNED else None)
        seen = Sample("board1", picture("8s"), "3s", way, SampleVerdict.CONFIRMED)
        deck.learn([seen], Origin(), lambda _: "8s")
    assert read(deck, "8s") is None
