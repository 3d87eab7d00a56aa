"""Data on its way to a terminal, which would obey some of its characters."""

import io
import json
import re
from typing import TextIO, cast

from pipeline.formats.text import printable

_BEYOND_PLAIN = re.compile(r"[^\t\n\r -~]|\r(?!\n)")


def escaped(text: str) -> str:
    """With JSON's escapes for those characters, so that JSON still means the same."""
    return _BEYOND_PLAIN.sub(_escape, text)


def guarded(file: TextIO) -> TextIO:
    """Escapes what is written if the file is a terminal. Any other gets the data exactly."""
    return cast(TextIO, _Escaping(file)) if file.isatty() else file


class _Escaping(io.TextIOBase):
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal

    def write(self, text: str) -> int:
        self._terminal.write(escaped(text))
        return len(text)


def _escape(found: re.Match[str]) -> str:
    return found[0] if printable(found[0]) == found[0] else json.dumps(found[0])[1:-1]
