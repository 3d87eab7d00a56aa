"""One named back or button of a fixed profile stands for all, and for nothing else."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from glyphs.image.geometry import Box
from glyphs.values.field import parse_field
from railbird.teach.draft import MarkedBox, ProfileDraft
from tests.teaching.test_editor import editor_on

SEATS = range(1, 7)


def editor_of(folder, pictures, part, size):
    """The seats lie in a row."""
    for number, picture in enumerate(pictures):
        picture.save(folder / f"{number}.png")
    editor = editor_on(sorted(folder.glob("*.png")), folder)
    seats = [{part: MarkedBox(Box(100 * seat - 80, 80, *size))} for seat in SEATS]
    editor.update(ProfileDraft(area=Box(0, 0, 600, 200), seats=seats))
    return editor, [parse_field(f"{number}.{part}") for number in editor.draft.seat_numbers()]


@pytest.mark.parametrize(
    ("back", "other"), [((30, 110, 60), (20, 95, 50)), ((120, 120, 130), (130, 130, 130))]
)
def test_felt_or_a_dimmed_face_in_the_colour_of_a_back_is_no_back(tmp_path, back, other):
    pen = ImageDraw.Draw(picture := Image.new("RGB", (600, 200), other))
    for left in 20, 120:
        pen.rectangle((left, 80, left + 30, 120), back)
        for y in range(84, 120, 9):
            pen.line((left, y, left + 30, y), "white", 2)
    editor, fields = editor_of(tmp_path, [picture], "card1", (24, 36))
    editor.name(0, fields[0], "back")
    assert [editor.read(0, field).value == "back" for field in fields] == [True] * 2 + [False] * 4


def test_a_button_that_is_named_once_is_known_on_any_ground(tmp_path):
    def table(button):
        ramp = np.linspace((10, 40, 20), (150, 90, 200), 2400).astype(np.uint8)
        pen = ImageDraw.Draw(picture := Image.fromarray(np.tile(ramp, (800, 1, 1))))
        x, y = 400 * button - 320 + 9 * button, 322 + 5 * button  # between whole pixels
        pen.ellipse((x, y, x + 96, y + 96), "white")
        pen.text((x + 48, y + 48), "D", "black", anchor="mm", font_size=64)
        return picture.resize((600, 200), Image.Resampling.LANCZOS)

    editor, fields = editor_of(tmp_path, map(table, SEATS), "marker", (44, 40))
    editor.name(0, fields[0], "button")
    for frame, holder in enumerate(fields):
        values = [editor.read(frame, field).value for field in fields]
        assert values == ["button" if field == holder else "" for field in fields]
