import os
import time
from unittest import mock

import pytest

from glyphs.errors import RailbirdError
from glyphs.geometry import Box
from pipeline.capture.agent import Agent
from pipeline.capture.screen import Screen
from tests.pokerth.client import Client, Desktop, Game
from tests.samples import POKERTH, needs_pokerth


@pytest.mark.parametrize(
    ("environment", "advice"),
    [({}, "no display.*railbird replay"), ({"WAYLAND_DISPLAY": "w", "DISPLAY": ":0"}, "X11")],
)
def test_a_screen_that_cannot_be_captured_comes_with_advice(environment, advice):
    session = mock.patch.dict(os.environ, environment, clear=True)
    with session, pytest.raises(RailbirdError, match=advice):
        Screen(10)


@needs_pokerth
def test_a_real_window_is_followed_as_it_moves_hides_and_closes():
    with Desktop(1700, 900) as desktop, mock.patch.dict(os.environ, desktop.env, clear=True):
        with pytest.raises(RailbirdError, match="outside the screen"):
            Screen(10, Box(5000, 0, 9, 9))
        client, agent = Client(desktop, Game(["A", "B", "C"], speed=1)), Agent("pc", [POKERTH])
        screen = desktop.enter_context(Screen(10, Box(-50, 10, 5000, 5000)))
        shots = iter(screen)

        def wait_for(sight, at=None):
            deadline = time.monotonic() + 20
            while time.monotonic() < deadline:
                for _, frame in agent.watch(next(shots)):
                    if frame.sight == sight and (at is None or abs(agent.in_view[0].x - at) < 3):
                        return frame
            raise AssertionError(f"the table was never {sight}")

        client.deal()
        assert wait_for("visible").key.table.title.startswith("PokerTH")
        client.move(300, 150)
        wait_for("visible", at=307)
        desktop.xdotool("windowminimize", client.window)
        wait_for("minimised")
        desktop.xdotool("windowactivate", client.window)
        wait_for("visible")
        cover = Client(desktop, Game(["D", "E"]))  # its start menu
        cover.move(500, 250)
        wait_for("covered")
        cover.process.terminate()
        wait_for("visible")
        client.process.terminate()
        wait_for("closed")
        assert len(agent.streams) == 1
