import shutil

import pytest

from glyphs.errors import ProfileError
from glyphs.profile.registry import SHIPPED
from harness.samples import POKERTH
from pipeline.client import choose_profiles

TEXT = (SHIPPED / "pokerth" / "profile.toml").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "pokerth", tmp_path / "my client")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_profile_saved_by_notepad_is_the_same_profile(folder, encoding):
    (folder / "profile.toml").write_text(TEXT, encoding, newline="\r\n")
    assert choose_profiles(str(folder))[0].spec == POKERTH.spec


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "is in format 3"),
        ("panel = [176, 128]", "panel = [176]", r"layout\.panel"),
        ("panel = ", "pannel = ", "pannel"),
        ('site = "PokerTH"', "site = PokerTH", "line 3"),
        ('sheet = "name"', 'sheet = "nmae"', "upper.name.*nmae"),
        ('fields = ["centre"]', 'fields = ["middle"]', "layout.centre.fields.*middle"),
        ("y = [218, 402, 480]", "y = [218]", "layout.centre"),
        ('odd_chips = "pooled"', 'odd_chips = "lost"', "rules.*odd_chips"),
        ('"labels.png"', '"gone.png"', "no file 'gone.png'"),
        ('"labels.png"', '"../labels.png"', "must lie beside"),
        ('"landmark.png"', '"gone.png"', "no file 'gone.png'"),
        ('"fold", "check",', '"fold",', "equal cells"),
        ("[63, 4, 104, 14]", "[63, 4, 104, 12]", "must be 14 high"),
        ("[63, 4, 104, 14]", "[63, 4, 0, 14]", "upper.name"),
        ('kind = "text"', 'kind = "amount"', "upper.name.*kind text"),
        ('"picture", sheet = "markers"', '"picture"', "upper.marker.*needs a `sheet`"),
        ('"picture", sheet = "markers"', '"mark"', "upper.marker.*needs `marks`"),
        (
            '"picture", sheet = "markers"',
            '"mark", marks = [{ value = "D", colour = [9, 9, 9] }]',
            "'D'",
        ),
        ('sheet = "chips"', 'sheet = "chips", grid = [0, nan]', "upper.stack.*grid"),
        ("[fonts]", '[words]\nfould = ["Passe"]\n[fonts]', "fould"),
    ],
)
def test_a_broken_profile_gets_an_error_that_names_the_cause(folder, old, new, message):
    assert old in TEXT
    (folder / "profile.toml").write_text(TEXT.replace(old, new, 1), "utf-8")
    with pytest.raises(ProfileError, match=message):
        choose_profiles(str(folder))
