"""The shipped profiles on the table's pictures, and whole hands read back from them."""

from decimal import Decimal

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ImageFont

from glyphs.locate.tables import find_tables
from glyphs.ocr import recogniser
from glyphs.profile.spec import load_profile
from glyphs.reader import TableReader
from harness.readback import EXACT, captured, grades
from harness.samples import outputs, read_fields
from pipeline.client import choose_profiles
from pipeline.poker.betting import Kind
from railbird.practice.notation import Notation
from railbird.practice.playback import THEMES, Appearance, Playback
from railbird.practice.scene import BACK, Ending, Scene, SeatState, Stakes
from railbird.practice.video import frames
from tests.histories.cases import CASES
from tests.histories.texts import one

SCENE = Scene(
    number="90817263540",
    stakes=Stakes(Decimal("0.25"), Decimal("0.5"), "pot-limit", "EUR"),
    players={
        1: SeatState("Il1 O0_x.y", Decimal("1420.5"), Decimal("3.75"), ("Td", "Qc")),
        3: SeatState("José Łuk", Decimal(86), folded=True),
        6: SeatState("hidden", Decimal(9), Decimal(12), (BACK, BACK), Kind.RAISE),
        7: SeatState("shove", Decimal(0), Decimal(1), (BACK, BACK)),
        10: SeatState("nap", Decimal(5), sitting_out=True),
    },
    button=3,
    pot=Decimal("7.13"),
    total=Decimal("23.88"),
    board=("As", "9h", "6c"),
)
IN_BOTH = {
    "pot": "7.13", "currency": "€", "board1": "As", "board2": "9h", "board3": "6c",
    "1.name": "Il1 O0_x.y", "1.stack": "1420.50", "1.card1": "Td", "1.card2": "Qc",
    "3.name": "José Łuk", "3.stack": "86", "3.marker": "button",
    "6.name": "hidden", "6.stack": "9", "6.card1": BACK, "6.card2": BACK, "6.label": "raise",
    "7.name": "shove", "7.stack": "0", "7.card1": BACK, "7.card2": BACK,
    "10.name": "nap", "10.stack": None,
}  # fmt: skip
FIELDS = {
    "classic": IN_BOTH,
    "modern": IN_BOTH | {
        "hand": "90817263540", "stakes": "€0.25/€0.50 Pot Limit", "total": "23.88",
        "1.bet": "3.75", "6.bet": "12", "7.bet": "1", "6.name": None,
    },
}  # fmt: skip
DRAWN = ["dead blinds", "a split side pot", "a walk with no small blind"]


def shown_fields(scene, look):
    """What the shipped profile reads, blanks apart."""
    playback, profile = Playback([scene], look), load_profile(f"practice-{look.theme}")
    playback.advance(0)
    reader, picture = TableReader(profile), np.asarray(playback.picture)
    values = read_fields(reader, picture, profile.spec.layout.anchors)
    return {name: value for name, value in values.items() if value != ""}


@pytest.fixture
def only_sheets(monkeypatch):
    monkeypatch.setattr(recogniser, "_network", None)


@pytest.mark.parametrize("theme", THEMES)
def test_every_field_is_read_without_the_recogniser(only_sheets, theme):
    assert shown_fields(SCENE, Appearance(theme)) == FIELDS[theme]


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_the_sheets_tell_all_cards_apart(only_sheets, theme):
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    players = {s: SeatState("a", Decimal(1), cards=("2c", "2c")) for s in range(1, 11)}
    for part in (deck[:20], deck[20:40], deck[32:]):
        held = {s: replace(p, cards=tuple(part[2 * s - 2 : 2 * s])) for s, p in players.items()}
        fields = shown_fields(replace(SCENE, players=held), Appearance(theme))
        assert [fields[f"{seat}.card{n}"] for seat in players for n in (1, 2)] == part


@pytest.mark.parametrize("theme", THEMES)
def test_every_label_is_read(only_sheets, theme):
    every = [*Kind, *Ending]
    plain = {label: "post" if label.startswith("post_") else label for label in every}
    wanted = plain | {Ending.SHOW: "other", Ending.MUCK: "other"}
    for labels in (every[:10], every[10:]):
        players = {s: SeatState("a", Decimal(1), label=label) for s, label in enumerate(labels, 1)}
        fields = shown_fields(replace(SCENE, players=players), Appearance(theme))
        assert [fields[f"{seat}.label"] for seat in players] == [wanted[label] for label in labels]


@pytest.mark.parametrize(
    ("notation", "stack"),
    [("european", "12599.50"), ("short", "12500~100"), ("blinds", "25199~1 BB")],
)
def test_each_convention_is_read_as_its_amount(only_sheets, notation, stack):
    scene = replace(SCENE, players={1: SeatState("a", Decimal("12599.5"))})
    assert shown_fields(scene, Appearance(notation=Notation(notation)))["1.stack"] == stack


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_another_font_goes_to_the_recogniser(tmp_path, theme):
    (font := tmp_path / "font.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    scene = replace(SCENE, stakes=replace(SCENE.stakes, currency="USD"))
    fields = shown_fields(scene, Appearance(theme, font))
    wanted = ("1.stack", "3.stack", "pot", "board1", "7.name", "6.label")
    assert [fields[name] for name in wanted] == [FIELDS[theme][name] for name in wanted]


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_a_theme_is_recognised_without_being_named(only_sheets, theme):
    _, picture = next(frames([Playback([SCENE], Appearance(theme))]))
    (found,) = find_tables(np.asarray(picture), choose_profiles(None))
    assert found.placement.profile.name == f"practice-{theme}"


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_cash_hands_are_read_back_exactly(theme):
    hands = [one(CASES[name][0]) for name in DRAWN]
    records = [output.record for output in outputs(captured(hands, Appearance(theme)))]
    assert grades(hands, records) == [(EXACT, "")] * len(hands)
