"""What an X server tells beside pixels: its windows, and where it has drawn.

Import this only where there is an X server; elsewhere the pixels must do.
"""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.error import CatchError, ConnectionClosedError, DisplayError, XError
from Xlib.ext import damage

from glyphs.image.geometry import Box
from pipeline.capture.shot import Window

FAILURES = (DisplayError, ConnectionClosedError)

_STACK = "_NET_CLIENT_LIST_STACKING"
_STATE = "_NET_WM_STATE"
_TITLES = ("_NET_WM_NAME", "WM_NAME")
# A window manager's frame hides what is below; a toolkit's own shadow does not.
_EXTENTS = {"_NET_FRAME_EXTENTS": 1, "_GTK_FRAME_EXTENTS": -1}


class X11Desktop:
    """Listens to the server's events, so that a still screen costs no requests."""

    def __init__(self) -> None:
        self._display = display = Display()
        self._root = display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)
        self._described_by = set(map(display.get_atom, (_STACK, _STATE, *_TITLES, *_EXTENTS)))
        self._stack: tuple[Window, ...] = ()
        self._is_stack_stale = True
        self._drawn: list[Box] = []
        self._damage: int | None = None
        if display.has_extension(damage.extname):
            display.damage_query_version()
            self._damage = self._root.damage_create(damage.DamageReportDeltaRectangles)
        display.sync()

    def drawn(self) -> list[Box] | None:
        """Where anything was drawn since the last call; None if the server does not tell."""
        self._take_events()
        if self._damage is None:
            return None
        drawn, self._drawn = self._drawn, []
        if drawn:
            self._display.damage_subtract(self._damage)
            # What came meanwhile counts now and next time: if it followed the subtraction, the
            # server keeps quiet about more drawing in the same place.
            drawn += self.drawn_lately()
        return drawn

    def drawn_lately(self) -> list[Box]:
        """All that the next call of `drawn` would give if the screen stood still from now on."""
        self._display.sync()
        self._take_events()
        return list(self._drawn)

    def stack(self) -> tuple[Window, ...]:
        """Every window, also those that the window manager does not list: tooltips and menus."""
        self._display.sync()
        self._take_events()
        if self._is_stack_stale:
            self._is_stack_stale = False
            clients = defaultdict(list)
            for client in self._property(self._root, _STACK) or ():
                clients[self._frame_of(client)].append(client)
            windows: list[Window | None] = []
            for top in self._root.query_tree().children:
                windows += (
                    map(self._describe, clients[top.id])
                    if top.id in clients
                    else [self._popup(top)]
                )
            self._stack = tuple(filter(None, windows))
        return self._stack

    def close(self) -> None:
        with suppress(ConnectionClosedError):
            self._display.close()

    def _take_events(self) -> None:
        for _ in range(self._display.pending_events()):
            event = self._display.next_event()
            if area := getattr(event, "area", None):
                self._drawn.append(Box(area.x, area.y, area.width, area.height))
            elif event.type != X.PropertyNotify or event.atom in self._described_by:
                self._is_stack_stale = True

    def _frame_of(self, window_id: int) -> int | None:
        """The child of the root that holds a window."""
        window = self._display.create_resource_object("window", window_id)
        with suppress(XError):
            while (parent := window.query_tree().parent) and parent != self._root:
                window = parent
            return int(window.id)
        return None

    def _popup(self, window: Any) -> Window | None:
        with suppress(XError):
            attributes = window.get_attributes()
            if attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput:
                size = window.get_geometry()
                border = 2 * size.border_width
                box = Box(size.x, size.y, size.width + border, size.height + border)
                return Window(window.id, "", box, minimised=False, is_popup=True)
        return None

    def _describe(self, window_id: int) -> Window | None:
        """None if it has closed since it was listed."""
        window = self._display.create_resource_object("window", window_id)
        events = X.StructureNotifyMask | X.PropertyChangeMask
        window.change_attributes(event_mask=events, onerror=CatchError())
        try:
            title = next(filter(None, (self._property(window, name) for name in _TITLES)), None)
            states = self._property(window, _STATE) or ()
            minimised = (
                self._display.get_atom("_NET_WM_STATE_HIDDEN") in states
                or window.get_attributes().map_state != X.IsViewable
            )
            box = self._outline(window)
        except XError:
            return None
        text = title.decode(errors="replace") if isinstance(title, bytes) else ""
        return Window(window_id, text, box, minimised)

    def _outline(self, window: Any) -> Box:
        size, origin = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        box = Box(origin.x, origin.y, size.width, size.height)
        for name, sign in _EXTENTS.items():
            if len(extents := self._property(window, name) or ()) == 4:
                left, right, top, bottom = (sign * extent for extent in extents)
                box = Box(
                    box.x - left, box.y - top, box.width + left + right, box.height + top + bottom
                )
        return box

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._display.get_atom(name), 0)
        return found.value if found else None
