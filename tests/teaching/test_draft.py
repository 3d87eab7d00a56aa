"""Seats, copying between them, and what is still missing."""

import pytest

from glyphs.errors import RailbirdError
from glyphs.image.geometry import Box
from railbird.teach.copying import copy_to_others
from railbird.teach.draft import FloatingLook, MarkedBox, ProfileDraft, load_draft, save_draft
from railbird.teach.fields import still_missing

PLACES = {
    "top": (400, 80),
    "lower left": (100, 400),
    "bottom": (405, 520),
    "upper right": (700, 200),
    "upper left": (100, 200),
    "lower right": (700, 400),
}


def around(x, y, width=60, height=20):
    return Box(x - width // 2, y - height // 2, width, height)


@pytest.fixture
def draft():
    seats = [
        {"name": MarkedBox(around(x, y - 10)), "stack": MarkedBox(around(x, y + 10))}
        for x, y in PLACES.values()
    ]
    return ProfileDraft(area=Box(0, 0, 800, 600), seats=seats)


def seat(draft, place):
    return draft.seats[list(PLACES).index(place)]


def test_seats_are_numbered_clockwise_from_the_bottom_whatever_their_order(draft):
    assert draft.seat_numbers() == [4, 2, 1, 5, 3, 6]


@pytest.mark.parametrize(
    ("mirrored", "lower_right", "upper_left"),
    [(True, (600, 370), (200, 230)), (False, (800, 370), (200, 170))],
)
def test_a_bet_is_copied_towards_the_middle_or_as_it_lies(draft, mirrored, lower_right, upper_left):
    seat(draft, "lower left")["bet"] = MarkedBox(around(200, 370))
    copy_to_others(draft, seat(draft, "lower left"), ["bet"], mirrored)
    assert seat(draft, "lower right")["bet"].box == around(*lower_right)
    assert seat(draft, "upper left")["bet"].box == around(*upper_left)


def test_a_label_goes_to_the_other_side_of_a_seat_that_is_upside_down(draft):
    top = seat(draft, "top")
    top["name"], top["stack"] = top["stack"], top["name"]
    seat(draft, "bottom")["label"] = MarkedBox(around(415, 480))
    copy_to_others(draft, seat(draft, "bottom"), ["label"], True)
    assert top["label"].box == around(410, 120)
    assert seat(draft, "upper right")["label"].box == around(710, 160)


@pytest.mark.parametrize("floating", [None, FloatingLook()])
def test_a_copy_is_a_guess_and_spares_what_inference_is_sure_of(draft, floating):
    draft.floating = floating
    seat(draft, "bottom")["bet"] = MarkedBox(around(405, 450))
    seat(draft, "top")["bet"] = MarkedBox(around(300, 150))
    copy_to_others(draft, seat(draft, "bottom"), ["bet"], True)
    sure = [place for place in PLACES if not seat(draft, place)["bet"].is_guess]
    assert sure == (["top", "bottom"] if floating else ["bottom"])


def test_what_is_missing_is_said_by_seat_number(draft):
    for place in ("bottom", "top", "upper left", "upper right"):
        seat(draft, place)["bet"] = MarkedBox(around(0, 0))
    assert next(still_missing(draft)).text == "Mark the bet at seats 2 and 6."


def test_a_draft_is_taken_up_as_it_was_left_and_a_later_format_is_refused(draft, tmp_path):
    save_draft(draft, path := tmp_path / "drafts/one.json")
    assert load_draft(path) == draft
    path.write_text(path.read_text().replace('"format":2', '"format":3'))
    with pytest.raises(RailbirdError, match="format 3: upgrade"):
        load_draft(path)
