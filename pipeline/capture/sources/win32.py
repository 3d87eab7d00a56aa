"""What Windows tells of the windows on its screen."""

import ctypes
from collections.abc import Iterator
from ctypes import wintypes
from typing import Any

from glyphs.image.geometry import Box
from pipeline.capture.shot import Window

_NEXT, _OWNER = 2, 4  # for GetWindow
_STYLE, _EXTENDED_STYLE = -16, -20
_CAPTION = 0x00C00000
_CLICK_THROUGH, _TOOL, _NEVER_ACTIVE = 0x20, 0x80, 0x08000000
_HAS_ALPHA = 2
_FRAME, _CLOAKED = 9, 14  # for DwmGetWindowAttribute
_MOST_WINDOWS = 10_000  # the walk could go round if the order changed during it
_LONGEST_TITLE = 512


class Win32Desktop:
    """Its coordinates are the screen's own pixels, since mss makes the process aware of DPI."""

    def __init__(self, user: Any, dwm: Any) -> None:
        """Takes the libraries user32 and dwmapi."""
        self._user, self._dwm = user, dwm
        user.GetTopWindow.restype = user.GetWindow.restype = wintypes.HWND

    def drawn(self) -> None:
        """Windows does not tell."""

    def drawn_lately(self) -> list[Box]:
        return []

    def stack(self) -> tuple[Window, ...]:
        # Not EnumWindows, which leaves out the Start menu, notifications and the task switcher.
        return tuple(filter(None, map(self._describe, self._from_the_top())))[::-1]

    def _from_the_top(self) -> Iterator[wintypes.HWND]:
        seen: set[int] = set()
        handle = self._user.GetTopWindow(None)
        while handle and handle not in seen and len(seen) < _MOST_WINDOWS:
            seen.add(handle)
            yield wintypes.HWND(handle)
            handle = self._user.GetWindow(wintypes.HWND(handle), _NEXT)

    def _describe(self, handle: wintypes.HWND) -> Window | None:
        user, rect, cloaked = self._user, wintypes.RECT(), wintypes.DWORD()
        if not user.IsWindowVisible(handle) or self._is_clear(handle):
            return None
        # GetWindowRect includes a border that is not drawn.
        if not self._ask(handle, _FRAME, rect) and not user.GetWindowRect(
            handle, ctypes.pointer(rect)
        ):
            return None
        self._ask(handle, _CLOAKED, cloaked)  # it is on another desktop, or suspended
        title = ctypes.create_unicode_buffer(_LONGEST_TITLE)
        user.InternalGetWindowText(handle, title, _LONGEST_TITLE)  # which waits for no program
        has_caption = user.GetWindowLongW(handle, _STYLE) & _CAPTION == _CAPTION
        extended = user.GetWindowLongW(handle, _EXTENDED_STYLE)
        is_popup = bool(extended & (_CLICK_THROUGH | _TOOL | _NEVER_ACTIVE)) or (
            not has_caption and bool(user.GetWindow(handle, _OWNER))
        )
        box = Box(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)
        is_away = bool(cloaked.value or user.IsIconic(handle))
        text = title.value.encode(errors="replace").decode()
        return Window(handle.value or 0, text, box, is_away, is_popup)

    def _is_clear(self, handle: wintypes.HWND) -> bool:
        alpha, flags = wintypes.BYTE(), wintypes.DWORD()
        answers = ctypes.pointer(alpha), ctypes.pointer(flags)
        is_layered = self._user.GetLayeredWindowAttributes(handle, None, *answers)
        return bool(is_layered and flags.value & _HAS_ALPHA and not alpha.value)

    def _ask(self, handle: wintypes.HWND, attribute: int, answer: Any) -> bool:
        size = ctypes.sizeof(answer)
        return not self._dwm.DwmGetWindowAttribute(handle, attribute, ctypes.pointer(answer), size)
