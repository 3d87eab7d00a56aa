import json
import shutil

import pytest
from PIL import Image
from typer.testing import CliRunner

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.values.field import parse_field
from pipeline.learning.glyph_store import GlyphStore
from railbird.cli.commands.learned import app
from tests.learning.taught import SANS, amounts, line, read, stacks


def glyphs(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def known():
    return "".join(json.loads(row)["text"] for row in glyphs("--json").splitlines())


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """It learned 0 to 6 at 00:16:40, 7 at 00:33:20 and 8 at 00:50:00, on the first day of 1970."""
    store = GlyphStore(home := tmp_path_factory.mktemp("taught"))
    batches = [amounts(20, "0123456"), ["$70.11", "$27.35"], ["$80.11", "$28.35"], ["$1.23"]]
    for number, texts in enumerate(batches, 1):
        with store.editing("club") as state:
            state.learn(stacks(SANS, texts), number * 1000)
    return home


@pytest.fixture
def store(taught):
    return GlyphStore(shutil.copytree(taught, railbird_home()))


def test_what_was_learned_survives_a_restart_and_is_listed(store):
    assert read(GlyphStore(railbird_home()).read("club"), SANS, "$87.65", "pot") == "$87.65"
    assert "$.012345678" in glyphs()
    assert "1970-01-01 00:50:00 UTC" in glyphs()
    last = json.loads(glyphs("--json", "--profile", "Club").splitlines()[-1])
    assert (last["text"], last["evidence"], last["batch"]) == ("8", 2, 3)
    with Image.open(store.picture_path("club")) as image:
        assert image.convert("L").getextrema()[1] > 150


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (["--last"], "$.01234567"),
        (["--since", "1970-01-01 00:30"], "$.0123456"),
        (["--since", "1970-01-01T01:40+01:00"], "$.01234567"),
        (["--character", "3"], "$.01245678"),
        (["--character", "x"], "$.012345678"),
        (["--all"], ""),
    ],
)
def test_learning_is_undone_and_stays_so_without_new_evidence(store, options, left):
    glyphs("forget", *options)
    assert known() == left
    with store.editing("club") as state:
        state.learn(stacks(SANS, ["$4.44", "$5.55", "$6.66"]), 5000)
    assert known() == left


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["forget"], "say what to forget"),
        (["forget", "--all", "--last"], "say what to forget"),
        (["forget", "--since", "teatime"], "a date is like"),
        (["forget", "--all", "--profile", "clubs"], "of 'clubs', only of club"),
        (["--profile", "clubs", "forget", "--all"], "put --profile after"),
    ],
)
def test_a_mistaken_command_forgets_nothing(store, arguments, cause):
    with pytest.raises(RailbirdError, match=cause):
        glyphs(*arguments)
    assert known() == "$.012345678"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: data[:-20], "is damaged"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "is damaged"),
        (lambda data: b"\2" + data[1:], "is in format 2"),
    ],
)
def test_a_bad_file_is_named_and_left_alone_until_it_is_forgotten(store, spoil, cause):
    path = store.folder / "club/notebook.bin"
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(RailbirdError, match=f"notebook.bin {cause}"):
        GlyphStore(railbird_home()).teach("club", parse_field("pot"), line(SANS, "$9"), "$9")
    assert path.read_bytes() == spoiled
    glyphs("forget", "--all", "--profile", "club")
    assert "Nothing has been learned" in glyphs()


def test_a_correction_is_saved_at_once(store):
    GlyphStore(railbird_home()).teach("club", parse_field("pot"), line(SANS, "$19.20"), "$19.20")
    assert read(store.read("club"), SANS, "$9.99", "pot") == "$9.99"
