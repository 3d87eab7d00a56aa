from decimal import Decimal
from itertools import islice
from threading import Event

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ImageChops

from glyphs.errors import RailbirdError
from pipeline.capture.sources.files import open_recording
from railbird.practice.drawing.lettering import Lettering
from railbird.practice.notation import Notation
from railbird.practice.playback import THEMES, Appearance, Playback
from railbird.practice.scene import Stakes
from railbird.practice.script import scenes
from railbird.practice.video import film, frames
from tests.histories.cases import PLAIN
from tests.histories.texts import one

FONT = THEMES["modern"].font


def playback(**look):
    return Playback(scenes([one(PLAIN)]), Appearance(**look))


@pytest.mark.parametrize(
    ("notation", "amount", "currency", "text"),
    [
        ("plain", "1420.5", "USD", "$1,420.50"),
        ("plain", "1000.00", "chips", "1,000"),
        ("european", "1420.5", "EUR", "1.420,50 €"),
        ("european", "1420", "play", "1.420"),
        ("short", "12599", "chips", "12.5K"),
        ("short", "9999.5", "GBP", "£9,999.50"),
        ("short", "2000000", "USD", "$2M"),
        ("blinds", "75.1", "USD", "37.5 BB"),
    ],
)
def test_amounts_are_written_in_each_convention(notation, amount, currency, text):
    stakes = Stakes(Decimal(1), Decimal(2), "no-limit", currency)
    assert Notation(notation).chips(Decimal(amount), stakes) == text


@pytest.mark.parametrize(("theme", "scale"), [("modern", 0.75), ("classic", 0.6)])
def test_painting_what_changed_gives_the_same_picture_as_painting_it_all(theme, scale):
    running, painted = playback(theme=theme, scale=scale), 0
    for time_ms in range(0, 15_001, 100):
        painted += sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in running.advance(time_ms))
        if time_ms in (1000, 15_000):
            afresh = playback(theme=theme, scale=scale)
            afresh.advance(time_ms)
            assert afresh.picture.tobytes() == running.picture.tobytes()
    assert painted < 5 * running.picture.width * running.picture.height


@pytest.mark.parametrize(
    "name", ["two\nlines\0", "\u202eשלום 身轻 🂡", " ", "e" + "\u0301" * 5000], ids=len
)
def test_any_name_can_be_drawn_and_stays_near_its_seat(name):
    hand = one(PLAIN)
    renamed = replace(hand, seats=(replace(hand.seats[0], name=name), *hand.seats[1:]))
    tables = [Playback(scenes([each]), Appearance(scale=0.5)) for each in (hand, renamed)]
    for table in tables:
        table.advance(0)
    left, _, right, _ = ImageChops.difference(*(table.picture for table in tables)).getbbox()
    assert right - left <= 70


def test_a_long_name_is_cut_to_its_plate():
    lettering = Lettering(FONT)
    cut = lettering.cut("W" * 10**6, 15, 130)
    assert cut.rstrip("…") == "W" * (len(cut) - 1)
    assert lettering.width(cut, 15) <= 130 < lettering.width("W" + cut, 15)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(None, "No such file"), (b"", "no scalable"), (FONT.read_bytes()[:2000], "no scalable")],
    ids=["absent", "empty", "cut off"],
)
def test_a_bad_font_is_refused_by_name(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "a.ttf").write_bytes(data)
    with pytest.raises(RailbirdError, match=rf"a\.ttf.*{cause}"):
        Lettering(tmp_path / "a.ttf")


@pytest.mark.parametrize(("name", "crf"), [("a.mkv", None), ("a.mp4", 23)])
def test_a_video_keeps_the_times_and_by_default_every_pixel(tmp_path, name, crf):
    tables = [playback(scale=0.505) for _ in range(2)]
    drawn = [(time_ms, picture.copy()) for time_ms, picture in islice(frames(tables), 12)]
    film(tmp_path / name, iter(drawn), crf, Event())
    shots = list(open_recording(tmp_path / name))
    assert [shot.time_ms - shots[0].time_ms for shot in shots] == [time_ms for time_ms, _ in drawn]
    error = np.abs(shots[-1].rgb.astype(int) - np.asarray(drawn[-1][1])).mean()
    assert 0 < error < 4 if crf else error == 0
