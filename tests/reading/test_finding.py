import io

import cv2
import numpy as np
import pytest
import tomli_w
from PIL import Image, ImageDraw

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box
from glyphs.locate.tables import find_tables, locator, search
from glyphs.profile.registry import shipped_profiles
from glyphs.profile.scenery import make_scenery
from glyphs.profile.spec import load_profile, make_profile
from harness.samples import POKERTH, SHARED, SHORT_STACKS, SIX_HANDED, still
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.capture.sources.files import open_recording
from pipeline.reading.canvas import pictures
from tests.commands import invoke

SIZE = (640, 440)
GREEN, RED = (20, 110, 60), (150, 40, 50)
BUTTON = Box(300, 200, 40, 30)
SCREENS = SHARED.parent / "screens"


def profile_with(name, scenery_file, scenery, size=SIZE):
    button = {"box": list(BUTTON), "kind": "mark", "marks": [{"value": "button", "colour": RED}]}
    seats = [{"at": at, "fields": ["seat"]} for at in ((-240, -150), (240, 150))]
    layout = {"kind": "fixed", "size": size, "scenery": scenery_file, "seats": seats}
    spec = {
        "format": 1,
        "site": name,
        "layout": layout | {"centre": {"at": (0, 0), "fields": []}},
        "table_fields": {},
        "seat_fields": {"seat": {"marker": button}},
    }
    files = {"profile.toml": tomli_w.dumps(spec).encode(), scenery_file: scenery}
    return make_profile(name, files, name)


def drawn_profile(name, *shapes):
    return profile_with(name, "s.toml", tomli_w.dumps({"format": 1, "shapes": shapes}).encode())


def room(name, felt):
    return drawn_profile(
        name,
        {"shape": "rectangle", "box": [0, 0, *SIZE], "colour": [30, 30, 40]},
        {"shape": "ellipse", "box": [60, 70, 520, 280], "colour": [190, 150, 90]},
        {"shape": "ellipse", "box": [74, 84, 492, 252], "colour": felt},
        {"shape": "rectangle", "box": [10, 390, 200, 40], "colour": [200, 200, 200], "outline": 2},
        {"shape": "rectangle", "box": [220, 180, 200, 60]},
    )


def png(pixels):
    Image.fromarray(pixels).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


GREEN_ROOM, RED_ROOM = room("green", GREEN), room("red", RED)


def table(felt=GREEN, scale=1.0, cards=3):
    """As a client would draw it at that scale, with cards that the scenery leaves out."""
    image = Image.new("RGB", (4 * SIZE[0], 4 * SIZE[1]), (30, 30, 40))
    pen = ImageDraw.Draw(image)
    pen.ellipse((240, 280, 2319, 1399), (190, 150, 90))
    pen.ellipse((296, 336, 2263, 1343), felt)
    pen.rectangle((40, 1560, 839, 1719), outline=(200, 200, 200), width=8)
    for left in range(900, 900 + 150 * cards, 150):
        pen.rectangle((left, 740, left + 130, 940), "white")
    return image.resize([round(side * scale) for side in SIZE], Image.Resampling.BOX)


def desktop(*windows, size=(1500, 1000)):
    blots = np.random.default_rng(1).integers(0, 256, (9, 14, 3), np.uint8)
    screen = Image.fromarray(blots).resize(size, Image.Resampling.BICUBIC)
    for image, x, y in windows:
        screen.paste(image, (x, y))
    return np.asarray(screen)


def corner_error(placement, x, y, width, height):
    """In the profile's pixels."""
    found = [*placement.pose[:2], *placement.pose.at(*placement.size)[:2]]
    return np.abs(np.subtract(found, (x, y, x + width, y + height))).max() / placement.scale


@pytest.mark.slow
@pytest.mark.parametrize("scale", [0.65, 0.75, 1, 1.25, 2.2])
def test_a_table_is_found_at_any_scale_by_the_profile_of_its_colour(scale):
    image = table(scale=scale)
    ((placement, picture),) = find_tables(desktop((image, 61, 17)), [RED_ROOM, GREEN_ROOM, POKERTH])
    assert placement.profile == GREEN_ROOM
    assert corner_error(placement, 61, 17, *image.size) < 0.6
    assert np.abs(picture.astype(int) - np.asarray(table())).mean() < 2


def test_a_table_at_its_own_size_keeps_every_pixel():
    ((_, picture),) = find_tables(desktop((table(), 333, 201)), [GREEN_ROOM])
    assert np.array_equal(picture, table())


def test_a_search_keeps_to_one_thread():
    assert find_tables(desktop((table(), 5, 5)), [GREEN_ROOM]) and cv2.getNumThreads() == 1


def test_tables_of_several_profiles_share_a_screen():
    pokerth = Image.fromarray(still(SIX_HANDED)[:420, :1024, 2::-1].copy())
    windows = (table(RED, 0.8), 20, 5), (table(GREEN, 1.1), 700, 30), (pokerth, 200, 560)
    found = find_tables(desktop(*windows), [GREEN_ROOM, RED_ROOM, POKERTH])
    assert {(p.profile.name, round(p.scale, 2)) for p, _ in found} == {
        ("red", 0.8),
        ("green", 1.1),
        ("pokerth", 1),
    }


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["modern", "classic"])
def test_a_table_that_is_taken_is_not_found_again(theme, tmp_path):
    invoke(
        "table",
        "--theme",
        theme,
        "--hands",
        1,
        "--fps",
        0.5,
        "--speed",
        20,
        "--seed",
        1,
        "--video",
        tmp_path / "table.mkv",
    )
    screen, profiles = Image.new("RGB", (1280, 800)), [load_profile(f"practice-{theme}")]
    screen.paste(next(iter(open_recording(tmp_path / "table.mkv"))).image)
    (found,) = search(screen, profiles)
    assert search(screen, profiles, taken=[found.box]) == []


def test_no_shipped_profile_claims_a_desktop_or_a_strange_table():
    profiles = [load_profile(name) for name in shipped_profiles()]
    blank = np.zeros((600, 900, 3), np.uint8)
    for screen in (desktop((table(), 5, 5), (table(RED, 1.2), 700, 400)), blank, blank[:3, :3]):
        assert find_tables(screen, profiles) == []


def test_a_table_whose_fields_leave_the_screen_is_not_found():
    assert find_tables(desktop((table(), 1000, 100)), [GREEN_ROOM]) == []


def test_scenery_made_from_frames_leaves_out_what_varies_and_finds_the_table():
    frames = [np.asarray(table(cards=cards)) for cards in (0, 2)]
    scenery = make_scenery(frames, [Box(0, 0, 50, 20)])
    assert scenery[[210, 10, 300], [240, 10, 320], 3].tolist() == [0, 0, 255]
    image, taught = table(scale=1.3, cards=5), profile_with("taught", "s.png", png(scenery))
    ((placement, _),) = find_tables(desktop((image, 400, 300)), [taught])
    assert corner_error(placement, 400, 300, *image.size) < 0.6


def test_scenery_that_could_find_nothing_is_refused():
    flat = drawn_profile("flat", {"shape": "rectangle", "box": [0, 0, *SIZE], "colour": GREEN})
    with pytest.raises(ProfileError, match=r"layout\.scenery.*too few edges"):
        locator(flat)
    with pytest.raises(ProfileError, match=r"is 9x5 pixels, but `layout\.size` is 640x440"):
        locator(profile_with("small", "s.png", png(np.zeros((5, 9, 4), np.uint8))))


@pytest.mark.slow
def test_an_agent_follows_a_table_that_is_moved_resized_covered_and_closed():
    note = (Image.new("RGB", (300, 200), "magenta"), 400, 300)
    scenes = [
        [(table(), 100, 100)],
        [(table(), 101, 100)],
        [(table(), 101, 100), note],
        [(table(), 101, 100)],
        [],
    ]
    agent, sent = Agent("test", [RED_ROOM, GREEN_ROOM]), []
    for second, windows in enumerate([*scenes, [(table(scale=1.5), 300, 200)]]):
        bgrx = np.pad(desktop(*windows)[..., ::-1], ((0, 0), (0, 0), (0, 1)))
        sent += [frame for _, frame in agent.watch(Shot(bgrx, 1000 * second))]
    sights = ["visible", "visible", "covered", "visible", "out of sight"]
    assert [frame.sight for frame in sent[:5]] == sights
    assert not sent[1].tiles
    ((_, canvas),) = pictures([frame for frame in sent[5:] if frame.key])
    assert np.abs(canvas.picture.astype(int) - np.asarray(table())).mean() < 2


@pytest.mark.slow
@pytest.mark.parametrize("name", [SIX_HANDED, SHORT_STACKS])
@pytest.mark.parametrize("scale", [0.75, 0.97, 2])
def test_pokerth_is_placed_to_a_fifth_of_a_pixel_at_any_scale(name, scale):
    image = Image.fromarray(still(name)[..., 2::-1].copy())
    ((own, _),) = find_tables(np.asarray(image), [POKERTH])
    resized = image.resize([round(side * scale) for side in image.size], Image.Resampling.BILINEAR)
    ((placement, _),) = find_tables(np.asarray(resized), [POKERTH])
    assert placement.anchors == own.anchors
    assert (
        corner_error(placement, *(own.box * np.tile(np.divide(resized.size, image.size), 2))) < 0.2
    )


@pytest.mark.slow
@pytest.mark.skipif(not SCREENS.is_dir(), reason="the reference screenshots are absent")
@pytest.mark.parametrize("client", ["pokerstars", "pokerstars-2017", "partypoker-2016", "other"])
def test_a_screenshot_on_a_desktop_is_claimed_by_its_own_profile_alone(client):
    profiles = [load_profile(name) for name in shipped_profiles()]
    for file, width in zip(
        sorted((SCREENS / client).glob("*.png")), (620, 900, 1400), strict=False
    ):
        image = Image.open(file).convert("RGB")
        image = image.resize((width, width * image.height // image.width), Image.Resampling.BICUBIC)
        found = [placement for placement, _ in find_tables(desktop((image, 40, 9)), profiles)]
        assert [placement.profile.name for placement in found] == [client] * (client != "other")
        assert all(corner_error(placement, 40, 9, *image.size) < 1.5 for placement in found)
