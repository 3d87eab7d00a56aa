"""Opening, trying and saving floating profiles, without the page."""

import pytest
from PIL import Image

from glyphs.profile.registry import own_profiles, save_profile
from glyphs.profile.spec import load_profile
from glyphs.values.field import parse_field
from harness.designs.play import shots
from harness.designs.style import design
from railbird.teach.build import build
from tests.teaching.test_editor import editor_on

pytestmark = pytest.mark.slow


@pytest.fixture
def found(tmp_path):
    """From one screenshot."""
    taken, _ = shots(design(1), 1)
    [*taken][3].image.save(tmp_path / "table.png")
    editor = editor_on([tmp_path / "table.png"], tmp_path)
    editor.infer()
    return editor


def save_as_inferred(draft, name):
    text = build(draft, None).files["profile.toml"]
    save_profile(name, {"profile.toml": text.replace(b"inferred = false", b"inferred = true")})


def test_a_screenshot_is_sure_of_the_stacks_but_not_of_whose_bet_is_whose(found):
    seats = found.draft.seats
    assert [seat["stack"].is_guess for seat in seats] == [False] * 5
    assert {seat["bet"].is_guess for seat in seats if "bet" in seat} == {True}
    assert not any("Point out" in doubt for doubt in found.doubts())


def test_a_mended_profile_takes_the_place_of_the_inferred_ones_of_its_table(found, tmp_path):
    save_as_inferred(found.draft, "inferred-1")
    save_as_inferred(found.draft, "inferred-2")
    for seat, lift in zip(found.draft.seats, (-150, 90, 200, -90, 0), strict=True):
        for marked in seat.values():
            marked.box = marked.box.moved(0, lift)
    save_as_inferred(found.draft, "of-another-table")
    with Image.open(tmp_path / "table.png") as image:
        image.resize((image.width * 5 // 4, image.height * 5 // 4)).save(tmp_path / "large.png")
    editor = editor_on([tmp_path / "large.png"], tmp_path, load_profile("inferred-1"))
    assert editor.read(0, parse_field("1.name")).value == "Jonas K"
    editor.draft.site = "Club"
    editor.save()
    assert list(own_profiles()) == ["club", "of-another-table"]
    assert load_profile("club").spec.layout.inferred is False
