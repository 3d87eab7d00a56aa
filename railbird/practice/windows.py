"""Shows practice tables in real windows."""

import sys
import time
import tkinter
from collections.abc import Sequence
from io import BytesIO
from threading import Event

from glyphs.errors import RailbirdError
from railbird.practice.drawing.painter import Area
from railbird.practice.playback import Playback, tiled

_FRAME_SECONDS = 1 / 30
_DECORATIONS = (4, 40)  # room for a window's border and title
_CASCADE = 40


def show(tables: Sequence[Playback], speed: float, stop: Event) -> None:
    """Until the hands have ended or every window is closed."""
    try:
        root = tkinter.Tk(className="Railbird")
    except tkinter.TclError as error:
        raise RailbirdError(
            f"windows need a display: {error}. `--video FILE` needs none"
        ) from error
    root.withdraw()
    try:
        places = _places(root, len(tables), tables[0].picture.size)
        windows = [
            _Window(root, table, f"Railbird Practice {number}", place)
            for number, (table, place) in enumerate(zip(tables, places, strict=True), 1)
        ]
        clock, last = 0.0, time.monotonic()
        while windows and not stop.wait(max(0, last + _FRAME_SECONDS - time.monotonic())):
            # After a hitch the play goes on from where it was, so that nothing is left unshown.
            now = time.monotonic()
            clock, last = clock + min(now - last, 3 * _FRAME_SECONDS) * speed, now
            for window in windows:
                window.advance(round(clock * 1000))
            root.update()
            windows = [window for window in windows if window.is_playing]
    finally:
        root.destroy()


class _Window:
    def __init__(
        self, root: tkinter.Tk, table: Playback, title: str, place: tuple[int, int]
    ) -> None:
        self._table, (width, height) = table, table.picture.size
        self._top = top = tkinter.Toplevel(root)
        top.title(title)
        top.resizable(False, False)
        top.geometry(f"+{place[0]}+{place[1]}")
        self._photo = tkinter.PhotoImage(master=top, width=width, height=height)
        # Unlike a label, a canvas repaints only the part of an image that changed.
        canvas = tkinter.Canvas(top, width=width, height=height, highlightthickness=0)
        canvas.create_image(0, 0, image=self._photo, anchor="nw")
        canvas.pack()
        self._copy((0, 0, width, height))

    @property
    def is_playing(self) -> bool:
        return bool(self._top.winfo_exists()) and not self._table.has_ended

    def advance(self, time_ms: int) -> None:
        for area in self._table.advance(time_ms):
            self._copy(area)

    def _copy(self, area: Area) -> None:
        self._table.picture.crop(area).save(data := BytesIO(), "PPM")
        self._top.tk.call(self._photo, "put", data.getvalue(), "-format", "ppm", "-to", *area[:2])


def _places(root: tkinter.Tk, count: int, size: tuple[int, int]) -> list[tuple[int, int]]:
    """Side by side as far as the screen goes."""
    screen = root.winfo_screenwidth(), root.winfo_screenheight()
    columns = screen[0] // size[0]
    border = min(_DECORATIONS[0], screen[0] // max(1, columns) - size[0])
    places = tiled(count, (size[0] + max(0, border), size[1] + _DECORATIONS[1]), columns)
    if columns and places[-1][1] + size[1] <= screen[1]:
        return places
    print(
        "The tables do not fit the screen, and covered ones are not read: try a smaller --scale.",
        file=sys.stderr,
    )
    return [(_CASCADE * place, _CASCADE * place) for place in range(count)]
