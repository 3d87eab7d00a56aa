"""Nothing that lies over a table leaves the agent, and what it hides is unreadable."""

import ctypes
import os
import time
from unittest import mock

import numpy as np
import pytest
from PIL import ImageDraw
from Xlib import X
from Xlib.display import Display

from glyphs.image.blanking import BLANKED
from glyphs.image.geometry import Box
from glyphs.profile.spec import load_profile
from glyphs.reader import table_reader
from glyphs.values.field import SEATS
from harness import samples
from harness.pokerth.client import Desktop
from harness.samples import POKERTH, SIX_HANDED, needs_pokerth, still
from pipeline.capture.agent import Agent
from pipeline.capture.recorder import Recorder
from pipeline.capture.shot import Shot, Window
from pipeline.capture.sources.files import open_recording
from pipeline.capture.sources.screen import Screen
from pipeline.capture.sources.win32 import Win32Desktop
from pipeline.reading.frame_reader import FrameReader
from railbird.practice.playback import THEMES, Appearance, Playback
from railbird.practice.video import frames
from tests.practice.test_reading import SCENE

SECRET = (201, 77, 33)
"""The colour of whatever is written on a cover."""
NAME = Box(68, 66, 64, 30)
"""Over the name and the stack of seat 4 at the PokerTH table."""


class Hub:
    """An agent, and what a worker makes of its frames."""

    def __init__(self, profile=POKERTH):
        self.agent, self._reader, self.values = Agent("test", [profile]), FrameReader(), {}

    def watch(self, shot):
        for _, frame in self.agent.watch(shot):
            for batch in self._reader.feed(frame, table_reader(self.agent.profiles[0])):
                self.values.update((event.field, event.value) for event in batch.events)
        return self

    @property
    def picture(self):
        return self._reader.canvas and self._reader.canvas.picture

    def shows(self, colour):
        return self.picture is not None and (self.picture == colour).all(axis=2).any()


def with_tooltip(bgrx, box, paper=(255, 255, 225), radius=0):
    image = Shot(bgrx, 0).image
    pen = ImageDraw.Draw(image)
    pen.fontmode = "1"
    pen.rounded_rectangle(
        box._replace(width=box.right - 1, height=box.bottom - 1), radius, paper, "grey"
    )
    pen.text(
        (box.x + 6, box.y + box.height // 2),
        "my secret mail"[: box.width // 7 - 1],
        SECRET,
        anchor="lm",
    )
    return np.frombuffer(image.tobytes("raw", "BGRX"), np.uint8).reshape(bgrx.shape)


@pytest.mark.parametrize(("paper", "radius"), [((255, 255, 225), 0), ((43, 43, 43), 5)])
def test_a_tooltip_over_a_seat_is_blanked_and_the_seat_unreadable_until_it_goes(paper, radius):
    table = still(SIX_HANDED)
    hub = Hub().watch(Shot(table, 0))
    before, picture = dict(hub.values), hub.picture.copy()
    assert before["4.name"] == "Björn_77"
    for step in range(3):  # it follows the pointer
        hub.watch(Shot(with_tooltip(table, NAME.moved(3 * step, 0), paper, radius), 100 + step))
        assert hub.shows(BLANKED) and not hub.shows(SECRET)
        assert (hub.values["4.name"], hub.values["4.stack"]) == (None, None)
        assert hub.values["5.name"] == before["5.name"]
    hub.watch(Shot(table, 200))
    assert hub.values == before
    assert np.array_equal(hub.picture, picture)


def test_a_tooltip_that_is_there_before_the_table_is_found_is_blanked():
    hub = Hub().watch(Shot(with_tooltip(still(SIX_HANDED), NAME), 0))
    assert not hub.shows(SECRET)
    assert hub.values["4.name"] is None


@pytest.mark.parametrize("theme", THEMES)
def test_a_blank_window_does_not_pass_for_an_empty_seat(theme):
    _, image = next(frames([Playback([SCENE], Appearance(theme))]))
    profile = load_profile(f"practice-{theme}")
    table = np.pad(np.asarray(image)[..., ::-1], ((0, 0), (0, 0), (0, 1)))
    hub = Hub(profile).watch(Shot(table, 0))
    assert hub.values["7.name"] == "shove"
    anchor, name = 7, profile.fields[SEATS[7].name]
    box = name.box.moved(*profile.spec.layout.anchors[anchor]).moved(*hub.agent.in_view[0][:2])
    covered = table.copy()
    covered[Box(box.x - 14, box.y - 25, box.width + 20, 80).slices] = 128
    hub.watch(Shot(covered, 100))
    assert (hub.values["7.name"], hub.values["7.stack"]) == (None, None)


@pytest.mark.parametrize("level", [40, 255])
def test_a_blank_window_does_not_pass_for_folded_cards_or_for_poor_video(level):
    table = still(SIX_HANDED)
    small, large = table.copy(), table.copy()
    small[Box(86, 92, 53, 58).slices] = large[Box(45, 40, 120, 135).slices] = level
    hub = Hub().watch(Shot(table, 0))
    assert hub.values["4.card1"] == "back"
    assert hub.watch(Shot(small, 100)).values["4.card1"] is None
    assert [frame.sight for _, frame in hub.agent.watch(Shot(large, 200))] == ["covered"]


@pytest.mark.slow
def test_a_table_in_play_has_nothing_blanked():
    agent = Agent("test", [POKERTH])
    for shot in samples.shots(SIX_HANDED):
        agent.watch(shot)
        assert not agent.covers
    assert agent.in_view


def test_a_recording_holds_no_tooltip_and_plays_its_seat_as_unreadable(tmp_path):
    table, agent = still(SIX_HANDED), Agent("test", [POKERTH])
    with Recorder(tmp_path / "seen.mkv") as recorder:
        for shot in Shot(table, 0), Shot(with_tooltip(table, NAME), 100):
            agent.watch(shot)
            recorder.add(shot, agent.in_view, agent.covers)
    hub = Hub()
    for shot in open_recording(tmp_path / "seen.mkv"):
        hub.watch(shot)
        assert not (shot.rgb == SECRET).all(axis=2).any()
    assert hub.values["4.name"] is None and hub.values["5.name"]


def test_a_transparent_overlay_hides_nothing():
    own = Window(1, "Table", Box(0, 0, 1030, 630), False)
    overlay = Window(2, "Overlay", Box(0, 0, 1920, 1080), False, is_popup=True)
    hub = Hub().watch(Shot(still(SIX_HANDED), 0, (own, overlay)))
    assert hub.values["4.name"] and not hub.shows(BLANKED)


def test_a_closed_popup_stays_blanked_for_a_moment_however_slow_the_grabs():
    own, popup = Window(1, "Table", Box(0, 0, 1030, 630), False), Window(2, "", NAME, False, True)
    table = still(SIX_HANDED)
    stale = with_tooltip(table, NAME)
    hub = Hub().watch(Shot(stale, 1000, (own, popup))).watch(Shot(stale, 3000, (own,)))
    assert hub.shows(BLANKED) and not hub.shows(SECRET)
    assert not hub.watch(Shot(table, 4000, (own,))).shows(BLANKED)


@pytest.mark.window
@needs_pokerth
def test_on_a_real_display_a_popup_of_any_size_is_blanked():
    table = still(SIX_HANDED)[:420, :1024]
    with Desktop(1100, 500) as desktop, mock.patch.dict(os.environ, desktop.env, clear=True):
        display = Display()
        desktop.callback(display.close)
        root = display.screen().root

        def open_window(box, **options):
            window = root.create_window(*box, 0, X.CopyFromParent, **options)
            window.map()
            while window.get_attributes().map_state != X.IsViewable:
                time.sleep(0.01)
            return window

        def draw_table():
            own.put_pil_image(own.create_gc(), 0, 0, Shot(table, 0).image)
            display.sync()

        def watch_until(condition):
            deadline = time.monotonic() + 20
            while hub.watch(next(shots)) and not condition():
                assert not hub.shows(SECRET) and time.monotonic() < deadline
            assert not hub.shows(SECRET)

        own, hub = open_window(Box(20, 40, 1024, 420)), Hub()
        draw_table()
        shots = iter(desktop.enter_context(Screen(20)))
        watch_until(lambda: hub.values.get("4.name"))
        origin = root.translate_coords(own, 0, 0)
        colour = int.from_bytes(SECRET)
        popup = open_window(
            Box(origin.x + 80, origin.y + 72, 3, 3), override_redirect=True, background_pixel=colour
        )
        watch_until(lambda: hub.values["4.name"] is None)
        assert hub.values["5.name"]
        popup.destroy()
        display.sync()
        watch_until(lambda: True)  # its pixels stay until the client draws again
        draw_table()
        watch_until(lambda: hub.values["4.name"] == "Björn_77")


class FakeWindows:
    """Answers as user32 and dwmapi do. Each window is its style, extended style and rectangle."""

    def __init__(self, *from_the_top, hidden=(), cloaked=()):
        windows = dict(enumerate(from_the_top, 1))

        def attribute(handle, which, answer, size):
            if which == 9:
                answer[0] = ctypes.wintypes.RECT(*windows[handle.value][2])
            else:
                answer[0] = handle.value in cloaked

        self.DwmGetWindowAttribute = attribute
        self.GetTopWindow = lambda _: 1
        self.GetWindow = lambda h, how: h.value + 1 if how == 2 and h.value < len(windows) else None
        self.GetWindowLongW = lambda h, which: windows[h.value][which == -20]
        self.IsWindowVisible = lambda h: h.value not in hidden
        self.IsIconic = self.GetLayeredWindowAttributes = self.InternalGetWindowText = lambda *_: 0


def test_what_windows_lists_over_a_table_is_blanked():
    ordinary, popup, tool = 0x14CF0000, -0x6C000000, 0x88
    system = FakeWindows(
        (popup, tool, (80, 72, 83, 75)),
        (popup, tool, (280, 35, 380, 55)),
        (ordinary, 0, (200, 0, 900, 700)),
        (ordinary, 0, (0, 0, 1030, 630)),
        (popup, tool, (0, 0, 1920, 1080)),
        hidden=[2],
        cloaked=[3],
    )
    hub = Hub().watch(Shot(still(SIX_HANDED), 0, Win32Desktop(system, system).stack()))
    assert hub.values["4.name"] is None and hub.values["5.name"]
