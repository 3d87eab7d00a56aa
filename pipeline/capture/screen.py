"""The live screen as a source."""

import os
import sys
import time
from collections.abc import Iterator
from typing import Self

import mss
import numpy as np

from glyphs.errors import RailbirdError
from glyphs.geometry import Box
from pipeline.capture.clock import SteadyClock
from pipeline.capture.shot import Shot
from pipeline.capture.windows import window_lister

_OR_A_VIDEO = "or record the screen to a file and run `railbird replay FILE`"


class Screen:
    def __init__(self, fps: float, region: Box | None = None) -> None:
        _check_session()
        try:
            self._grabber = mss.MSS()
            whole = self._grabber.monitors[0]
        except mss.ScreenShotError as error:
            raise RailbirdError(
                f"cannot open the display {os.environ.get('DISPLAY', '')} ({error}): "
                f"set DISPLAY to a running X server, {_OR_A_VIDEO}"
            ) from error
        self._area = _clip(
            region, Box(whole["left"], whole["top"], whole["width"], whole["height"])
        )
        self._interval = 1 / fps
        self._lister = window_lister()
        self.clock = SteadyClock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._grabber.close()
        if self._lister:
            self._lister.close()

    def __iter__(self) -> Iterator[Shot]:
        area = self._area
        start = time.monotonic()
        while True:
            time_ms = self.clock.now_ms()
            try:
                pixels = np.asarray(self._grabber.grab((area.x, area.y, area.right, area.bottom)))
            except mss.ScreenShotError as error:
                raise RailbirdError(f"the screen can no longer be captured: {error}") from error
            windows = self._lister.stack() if self._lister else None
            if windows:
                windows = tuple(w._replace(box=w.box.moved(-area.x, -area.y)) for w in windows)
            yield Shot(pixels, time_ms, windows)
            time.sleep(-(time.monotonic() - start) % self._interval)


def _check_session() -> None:
    if sys.platform != "linux":
        return
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise RailbirdError(
            "this is a Wayland session, whose screen Railbird cannot capture: "
            f'choose an X11 session ("Xorg") when you log in, {_OR_A_VIDEO}'
        )
    if not os.environ.get("DISPLAY"):
        raise RailbirdError(
            f"there is no display: run this in a desktop session or set DISPLAY, {_OR_A_VIDEO}"
        )


def _clip(region: Box | None, screen: Box) -> Box:
    if region is None:
        return screen
    if not region.overlaps(screen):
        raise RailbirdError(
            f"the region {','.join(map(str, region))} lies outside the screen, "
            f"which is {','.join(map(str, screen))}"
        )
    return region.clipped(screen)
