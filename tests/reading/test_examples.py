import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from glyphs.errors import ProfileError
from glyphs.match.examples import Examples
from glyphs.profile.fields import SpriteSpec
from glyphs.values.readings import BLANK, Reading

LEFT_TO_THE_KIND = Reading("other way", 1)


def drawn(text, ground=(0, 0, 0, 0), at=(6, 3), size=(70, 24)):
    image = Image.new("RGBA", size, ground)
    font = ImageFont.load_default(14)
    ImageDraw.Draw(image).text(at, text, "white", font, stroke_width=1, stroke_fill="black")
    return np.asarray(image)


def read(kind, named, crop, otherwise=LEFT_TO_THE_KIND):
    sheet = SpriteSpec("sheet.png", list(named)), np.hstack(list(named.values()))
    return Examples([sheet], kind).read(crop[..., :3], lambda: otherwise).value


@pytest.mark.parametrize("ground", ["darkgreen", "navy", "grey"])
def test_a_picture_with_clear_parts_is_found_anywhere_on_any_ground(ground):
    named = {"call": drawn("Call"), "bet": drawn("Bet"), "all_in": drawn("Bet all")}
    crops = [drawn(text, ground, (21, 9), (90, 34)) for text in ("Call", "Bet", "Bet all", "Fold")]
    assert [read("word", named, crop) for crop in crops] == ["call", "bet", "all_in", "other way"]


def test_an_amount_that_differs_in_one_digit_is_left_to_the_recogniser():
    named = {"1880": drawn("1,880", "darkgreen")[2:-2, 2:-2]}
    assert read("amount", named, drawn("1,880", "darkgreen", (7, 4))) == "1880"
    for digit in "012345679":
        assert read("amount", named, drawn(f"1,8{digit}0", "darkgreen")) == "other way"


def test_a_patch_of_nothing_says_nothing_of_a_larger_box():
    named = {"": drawn("", "darkgreen", size=(20, 20))}
    assert read("amount", named, drawn("25", "darkgreen")) == "other way"


def test_a_picture_that_nearly_fits_is_unreadable_rather_than_blank():
    back = np.full((30, 20, 4), (150, 30, 30, 255), np.uint8)
    assert read("card", {"back": back}, back - np.uint8([50, 0, 0, 0]), BLANK) is None


def test_a_value_that_the_field_cannot_have_is_refused():
    with pytest.raises(ProfileError, match="`values` has 'lots', which is no amount"):
        read("amount", {"lots": drawn("1")}, drawn("1"))
