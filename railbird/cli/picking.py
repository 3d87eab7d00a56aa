"""Asks which window shows a poker table, while capture goes on."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue

import structlog

from glyphs.errors import RailbirdError
from pipeline.capture.picks import Picks
from pipeline.capture.shot import Shot, Window
from pipeline.formats.text import printable

log = structlog.get_logger()

_ASK_AFTER_MS = 3000
_LONGEST_TITLE = 100
_ADVICE = "a client that Railbird does not know is watched only once you pick it, with"


class Picker:
    """Titles go to the terminal alone, since the log is sent to the hub."""

    def __init__(self, picks: Picks, has_table: Callable[[], bool]) -> None:
        self._picks, self._has_table = picks, has_table
        self._listed: list[Window] = []
        self._answers = SimpleQueue[str]()

    def watch(self, shots: Iterable[Shot]) -> Iterator[Shot]:
        ask_ms, is_due = None, True
        for shot in shots:
            ask_ms = ask_ms or shot.time_ms + _ASK_AFTER_MS
            if is_due and shot.time_ms >= ask_ms:
                is_due = False
                if not self._has_table():
                    self._begin(shot)
            if not self._answers.empty() and self._take(self._answers.get(), shot):
                shot = shot._replace(wants_search=True)
            yield shot

    def _begin(self, shot: Shot) -> None:
        if shot.windows is None:
            log.info(f"{_ADVICE} --region X,Y,W,H")
        elif _can_ask():
            _say("No table has been found yet. If Railbird does not know your client, pick it:")
            self._list(shot)
            threading.Thread(target=self._listen, args=[sys.stdin.fileno()], daemon=True).start()
        else:
            log.info(f"{_ADVICE} --window TITLE or --region X,Y,W,H")

    def _list(self, shot: Shot) -> None:
        self._listed = [w for w in reversed(shot.windows or ()) if not (w.minimised or w.is_popup)]
        for number, window in enumerate(self._listed, 1):
            mark = ", picked" * self._picks.allow(window)
            _say(f"{number:3}  {_title(window)}  ({window.box.width}x{window.box.height}{mark})")
        _say("Type a window's number and Enter, or just Enter to list the windows again.")

    def _take(self, answer: str, shot: Shot) -> bool:
        """Whether it picks a window."""
        numbered = {str(number): window for number, window in enumerate(self._listed, 1)}
        if not (window := numbered.get(answer.strip())):
            self._list(shot)
            return False
        try:
            self._picks.add_window(window)
        except RailbirdError as error:
            _say(f"The pick will not be remembered: {printable(str(error))}")
        _say(f"Picked {_title(window)}. It is sent while it shows a poker table.")
        return True

    def _listen(self, terminal: int) -> None:
        """Not through `sys.stdin`, whose lock Python would wait for as it ends."""
        if sys.platform != "win32":  # or the read would stop a job that is put in the background
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
        with suppress(OSError):
            while line := os.read(terminal, 1024):
                self._answers.put(line.decode(errors="replace"))


def _can_ask() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True


def _title(window: Window) -> str:
    return printable(window.title.strip()[:_LONGEST_TITLE]) or "a window with no title"


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
