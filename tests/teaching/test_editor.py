"""Editing fixed profiles and drafts, without the page."""

from itertools import islice

import numpy as np
import pytest
from PIL import Image

from glyphs.errors import RailbirdError
from glyphs.locate.tables import find_tables
from glyphs.profile.spec import load_profile
from glyphs.reader import table_reader
from glyphs.values.field import parse_field
from harness import samples
from harness.samples import POKERTH, SIX_HANDED
from pipeline.capture.sources.files import open_recording
from pipeline.learning.glyph_store import GlyphStore
from railbird.teach.draft import load_draft
from railbird.teach.editor import Editor
from railbird.teach.fields import still_missing
from railbird.teach.recordings import Recordings, pick_stills

FLOP, RIVER, NEXT_HAND = 130, 205, 250  # frames of the second hand, and one of the third
TRUTH = samples.truth("danuxi1")


def editor_on(paths, folder, base=None):
    recordings = Recordings(paths)
    return Editor(
        recordings, pick_stills(recordings, lambda share: None), base, folder / "draft.json"
    )


def read_all(picture, profile):
    (placement, table), *_ = find_tables(picture, [profile])
    return samples.read_fields(table_reader(profile), table, placement.anchors)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder, paths = tmp_path_factory.mktemp("pictures"), {}
    shots = open_recording(samples.ROOT / "tests/fixtures/danuxi1.mkv")
    for index, shot in enumerate(islice(shots, NEXT_HAND + 1)):
        if index in (FLOP, RIVER, NEXT_HAND):
            Image.fromarray(shot.rgb).save(paths.setdefault(index, folder / f"{index}.png"))
    return paths


@pytest.fixture
def editor(pictures, tmp_path):
    editor = editor_on(list(pictures.values()), tmp_path)
    editor.update(load_draft(samples.ROOT / "tests/fixtures/danuxi1.draft.json"))
    editor.draft.site = "Club"
    return editor


@pytest.mark.slow
def test_a_draft_of_fixed_boxes_reads_the_board_and_the_pot(editor):
    assert len(editor.draft.seats) == 6
    assert [editor.read(1, parse_field(f"board{n}")).value for n in range(1, 6)] == TRUTH[1][
        "board"
    ]
    before_the_flop = sum(a["chips"] for a in TRUTH[1]["actions"] if a["street"] == "preflop")
    assert editor.read(0, parse_field("pot")).value == str(before_the_flop)


@pytest.mark.slow
def test_a_back_that_is_named_once_is_known_at_every_seat(editor):
    editor.name(0, parse_field("2.card1"), "back")
    assert {editor.read(0, parse_field(f"{seat}.card1")).value for seat in range(2, 7)} == {"back"}
    assert editor.read(1, parse_field("4.card1")).value == ""


@pytest.mark.slow
def test_a_half_made_or_untested_profile_is_doubted(editor):
    assert editor.doubts() == ["Point out the back of a card.", "Point out the dealer button."]
    editor.name(0, parse_field("2.card1"), "back")
    editor.name(0, parse_field("2.marker"), "button")
    (doubt,) = editor.doubts()
    assert "untested" in doubt or "verifies no hand" in doubt


@pytest.mark.slow
def test_a_correction_replaces_an_earlier_one_and_nonsense_is_refused(editor):
    for typed, value in [("10D", "Td"), (" 6s ", "6s")]:
        editor.name(0, parse_field("board1"), typed)
        assert editor.read(1, parse_field("board1")).value == value
    with pytest.raises(RailbirdError, match="'1x' is not a card"):
        editor.name(0, parse_field("board1"), "1x")


@pytest.mark.slow
def test_a_corrected_name_holds_at_another_size_and_teaches_its_letters(editor, pictures, tmp_path):
    editor.name(0, parse_field("5.name"), "O0o_Wim")
    editor.name(0, parse_field("2.card1"), "back")
    editor.save()
    with Image.open(pictures[RIVER]) as image:
        enlarged = np.asarray(image.resize((1560, 960), Image.Resampling.LANCZOS))
    values = read_all(enlarged, load_profile("club"))
    assert (values["5.name"], values["6.card1"]) == ("O0o_Wim", "back")
    assert {"O", "0"} <= set(GlyphStore(tmp_path / "home").read("club").sheets().known())


@pytest.mark.slow
def test_a_profile_that_is_opened_and_saved_is_unchanged(editor, pictures, tmp_path):
    editor.name(0, parse_field("2.card1"), "back")
    editor.save()
    before = load_profile("club")
    editor_on(list(pictures.values()), tmp_path / "again", before).save()
    assert load_profile("club").files == before.files


@pytest.mark.slow
def test_a_shipped_profile_is_edited_as_a_copy_that_keeps_its_sheets(tmp_path):
    picture = samples.still(SIX_HANDED)[..., 2::-1]
    Image.fromarray(picture).save(path := tmp_path / "table.png")
    editor = editor_on([path], tmp_path, POKERTH)
    del editor.draft.centre["bets"]
    editor.save()
    expected = read_all(picture, POKERTH)
    del expected["bets"]
    assert read_all(picture, load_profile("my-pokerth")) == expected
    assert load_profile("my-pokerth").files["labels.png"] == POKERTH.files["labels.png"]


@pytest.mark.slow
def test_a_picture_with_no_table_gives_no_boxes_and_cannot_be_saved(tmp_path):
    Image.new("RGB", (320, 200), "darkgreen").save(path := tmp_path / "felt.png")
    editor = editor_on([path], tmp_path)
    editor.infer()
    assert list(editor.draft.all_marked()) == []
    with pytest.raises(RailbirdError, match="at least two seats"):
        editor.save()


def test_a_profile_whose_table_is_gone_is_laid_over_the_picture_and_says_so(tmp_path):
    Image.new("RGB", (1906, 1314), "darkgreen").save(path := tmp_path / "felt.png")
    editor = editor_on([path], tmp_path, load_profile("pokerstars"))
    assert (editor.draft.zoom, editor.draft.area) == (0.5, (0, 0, 953, 657))
    assert "table has changed" in next(still_missing(editor.draft)).text


@pytest.mark.slow
@pytest.mark.parametrize("lacking", ["the board", "a bet", "the button", "backs", "seats"])
def test_a_finished_profile_is_chosen_over_a_half_made_one(tmp_path, lacking):
    Image.fromarray(picture := samples.still(SIX_HANDED)[..., 2::-1]).save(tmp_path / "table.png")
    editor = editor_on([tmp_path / "table.png"], tmp_path, POKERTH)
    editor.save()
    finished, draft = load_profile("my-pokerth"), editor.draft
    draft.name = "half-made"
    if lacking == "the board":
        del draft.centre["board5"]
    elif lacking == "a bet":
        del draft.seats[3]["bet"]
    elif lacking == "seats":
        del draft.seats[2:5]
    else:
        draft.seats[0]["marker" if lacking == "the button" else "card1"].kept = None
    editor.save()
    half_made = load_profile("half-made")
    assert find_tables(picture, [half_made])[0].placement.profile == half_made
    assert find_tables(picture, [half_made, finished])[0].placement.profile == finished
