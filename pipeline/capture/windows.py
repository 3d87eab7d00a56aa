"""Window titles, stacking and minimised state, on X11. Elsewhere the pixels must do."""

import os
import sys
from typing import Any

from glyphs.geometry import Box
from pipeline.capture.shot import Window


class X11Windows:
    def __init__(self) -> None:
        from Xlib.display import Display

        self._display = Display()
        self._root = self._display.screen().root

    def stack(self) -> tuple[Window, ...] | None:
        """None if no window manager keeps a list."""
        from Xlib.error import XError

        ids = self._property(self._root, "_NET_CLIENT_LIST_STACKING")
        if ids is None:
            return None
        windows = []
        for window_id in ids:
            try:
                windows.append(self._describe(window_id))
            except XError:  # closed since it was listed
                continue
        return tuple(windows)

    def close(self) -> None:
        self._display.close()

    def _describe(self, window_id: int) -> Window:
        from Xlib.X import IsViewable

        window = self._display.create_resource_object("window", window_id)
        size, origin = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        box = Box(origin.x, origin.y, size.width, size.height)
        # A window manager's frame hides what is below; a toolkit's own shadow does not.
        for name, sign in (("_NET_FRAME_EXTENTS", 1), ("_GTK_FRAME_EXTENTS", -1)):
            if len(extents := self._property(window, name) or ()) == 4:
                left, right, top, bottom = (sign * extent for extent in extents)
                box = Box(
                    box.x - left, box.y - top, box.width + left + right, box.height + top + bottom
                )
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME")
        states = self._property(window, "_NET_WM_STATE") or ()
        minimised = self._display.get_atom("_NET_WM_STATE_HIDDEN") in states
        return Window(
            window_id,
            title.decode(errors="replace") if isinstance(title, bytes) else "",
            box,
            minimised or window.get_attributes().map_state != IsViewable,
        )

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._display.get_atom(name), 0)
        return found.value if found else None


def window_lister() -> X11Windows | None:
    if sys.platform != "linux" or not os.environ.get("DISPLAY"):
        return None
    from Xlib.error import DisplayError

    try:
        return X11Windows()
    except DisplayError:
        return None
