"""What `read` failed to see is unsure; what is plainly absent is not."""

from functools import cache

import numpy as np
import pytest
from PIL import Image

from glyphs.locate.tables import FoundTable, find_tables
from glyphs.profile.archive import MAIN
from glyphs.profile.registry import save_profile
from glyphs.profile.spec import load_profile
from harness.samples import POKERTH, ROOT, SHORT_STACKS, SIX_HANDED, field_boxes, still
from pipeline.capture.sources.files import open_recording
from pipeline.reading.snapshot import take_snapshot
from railbird import read_screenshot

GREY, BLUE, FELT = (128, 128, 128), (40, 70, 200), (22, 94, 0)


@cache
def table(name):
    if name == "practice":
        shots = list(open_recording(ROOT / "tests/release/v1/recording.mkv"))
        return find_tables(shots[len(shots) // 2].rgb, [load_profile("practice-modern")])[0]
    picture = still(SIX_HANDED, 6) if name == "blinds" else still(SHORT_STACKS, 144)
    return find_tables(picture[..., 2::-1], [POKERTH])[0]


def painted(name, colour, *fields):
    placement, picture = table(name)
    boxes, picture = field_boxes(placement.profile, placement.anchors), picture.copy()
    for field in fields:
        picture[boxes[field].grown(2).slices] = colour
    return take_snapshot("", FoundTable(placement, picture))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "colour", "fields", "unsure"),
    [
        ("blinds", GREY, [], []),
        ("blinds", GREY, ["4.card1", "4.card2"], ["seats.4.cards"]),
        ("blinds", BLUE, ["board1", "board2", "board3", "board4", "board5"], ["board"]),
        ("blinds", FELT, ["4.stack"], ["seats.4.stack"]),
        ("blinds", FELT, ["4.name"], ["seats.4.name"]),
        ("blinds", GREY, ["hand"], ["hand_id"]),
        ("blinds", GREY, ["9.name", "9.stack"], ["seats.9.name", "seats.9.stack"]),
        ("dead button", GREY, ["board5"], ["board", "seats.4.name"]),
        ("dead button", GREY, ["1.marker"], ["button", "seats.4.name"]),
    ],
)
def test_what_is_covered_is_unsure_and_nothing_else_is(name, colour, fields, unsure):
    assert painted(name, colour, *fields).unsure == unsure


@pytest.mark.slow
@pytest.mark.parametrize("name", ["blinds", "practice"])
def test_a_hand_has_a_button_and_the_highest_bet_has_cards(name):
    clean = painted(name, None)
    assert clean.unsure == []
    felt = FELT if name == "blinds" else np.median(table(name).picture[250:290, 300:600], (0, 1))
    seen = painted(name, felt, f"{clean.button}.marker")
    assert (seen.button, seen.unsure) == (None, ["button"])
    leader = max(clean.seats, key=lambda seat: seat.bet or 0).seat
    assert (
        f"seats.{leader}.cards" in painted(name, felt, f"{leader}.card1", f"{leader}.card2").unsure
    )
    assert f"seats.{leader}.bet" in painted(name, felt, f"{leader}.bet").unsure


def test_backs_and_a_button_of_another_colour_are_unsure():
    clean, (placement, picture) = painted("practice", None), table("practice")
    boxes, picture = field_boxes(placement.profile, placement.anchors), picture.copy()
    hidden = [seat.seat for seat in clean.seats if seat.in_hand and not seat.cards]
    for field in [f"{clean.button}.marker", *(f"{s}.card{n}" for s in hidden for n in (1, 2))]:
        area = boxes[field].slices
        picture[area] = table("practice").picture[area][..., [1, 2, 0]]
    seen = take_snapshot("", FoundTable(placement, picture))
    assert hidden and seen.unsure == ["button", *(f"seats.{seat}.cards" for seat in hidden)]


def test_what_a_profile_has_no_field_for_is_unsure(tmp_path):
    lines = POKERTH.files[MAIN].splitlines(keepends=True)
    text = b"".join(line for line in lines if not line.startswith((b"board5", b"marker =")))
    save_profile("half-made", {**POKERTH.files, MAIN: text})
    Image.fromarray(still(SIX_HANDED, 6)[..., 2::-1]).save(path := tmp_path / "table.png")
    assert read_screenshot(path, "half-made").unsure == ["button", "board"]
