"""A history's bytes, as they arrive, to hands. Memory does not grow with the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pipeline.formats import jsonl
from pipeline.formats.decoding import decoder_for
from pipeline.formats.ohh import read as ohh
from pipeline.formats.phh import read as phh
from pipeline.formats.pokerstars import heading
from pipeline.formats.pokerstars import read as pokerstars
from pipeline.formats.values import OtherGameError, UnreadableError
from pipeline.poker.audit import audit
from pipeline.poker.records import Hand

BLOCK = 2**16
"""Bytes to feed at once. The first block decides the format."""
LONGEST_HAND = 2**18  # characters; a long real hand has 20,000


class Reading(NamedTuple):
    """One hand's text: the hand, or why there is none."""

    line: int
    hand: Hand | None = None
    other_game: str | None = None
    refusal: str | None = None


class _Format(NamedTuple):
    starts: Callable[[str], Iterable[int]]
    read: Callable[[str], Hand]
    sign: re.Pattern[str]
    """Found in a hand of this format, but not in a file's preamble or in another format."""


_JSONL = _Format(jsonl.starts, jsonl.read_hand, re.compile(r'"schema"\s*:\s*\d[^}]*"hand_id"'))
_OHH = _Format(
    ohh.starts, lambda text: audit(ohh.read_hand(text)), re.compile(r'"ohh"\s*:\s*\{\s*"')
)
_PHH = _Format(
    phh.starts,
    lambda text: audit(phh.read_hand(text)),
    re.compile(r"""^[ \t]*variant[ \t]*=[ \t]*['"]""", re.MULTILINE),
)
_POKERSTARS = _Format(
    heading.starts,
    lambda text: audit(pokerstars.read_hand(text)),
    re.compile(r"^[ \t]*(?:Table (?:ID )?'.*'.*button *$|\*\*\* HOLE CARDS)", re.MULTILINE),
)
_STRAY_TABLE = re.compile(r"\n[ \t]*Table (?:ID )?'")


class HistoryReader:
    def __init__(self, head: bytes) -> None:
        """`head` is the file's first block, which must be fed too."""
        self._decoder = decoder_for(head)
        self._format = _recognise(decoder_for(head).decode(head))
        self._text = ""
        self._line = 1
        self._at_a_start = False
        self._overlong = False

    @property
    def recognised(self) -> bool:
        return self._format is not None

    @property
    def is_at_a_break(self) -> bool:
        """Whether the text so far ends as a whole hand does, rather than in the middle of one."""
        if self._format is _PHH:  # any of its later keys could change the result
            return self._text.endswith("\n\n")
        if self._format is _POKERSTARS:
            return self._text.rstrip(" ").endswith("\n")
        return True

    def feed(self, data: bytes) -> Iterator[Reading]:
        """The hands that are known to be whole, because the next has begun."""
        yield from self._split(self._decoder.decode(data))

    def finish(self) -> Iterator[Reading]:
        yield from self._split(self._decoder.decode(b"", final=True) + "\n")
        yield from self._take(len(self._text))

    def peek(self) -> Iterator[Reading]:
        """The last hand as it stands, though more of it may yet be written."""
        return self._read(self._text + "\n", self._line)

    def _split(self, text: str) -> Iterator[Reading]:
        assert self._format is not None
        self._text += text
        taken = 0
        for start in list(self._format.starts(self._text)):
            if start > taken:
                yield from self._take(start - taken)
            taken, self._at_a_start, self._overlong = start, True, False
        if len(self._text) > LONGEST_HAND + BLOCK:
            yield from self._take(len(self._text) - BLOCK)
            self._overlong = True

    def _take(self, length: int) -> Iterator[Reading]:
        text, line = self._text[:length], self._line
        self._text, self._line = self._text[length:], line + text.count("\n")
        return self._read(text, line)

    def _read(self, text: str, line: int) -> Iterator[Reading]:
        form = self._format
        assert form is not None
        if self._overlong or not (self._at_a_start or form.sign.search(text)):
            return
        if form is _POKERSTARS:
            # A second table line is a hand whose heading was lost; it must not vanish unreported.
            strays = [stray.start() for stray in _STRAY_TABLE.finditer(text)][1:]
            yield _reading(form, text[: strays[0]] if strays else text, line)
            for end, stray in zip([0, *strays], strays, strict=False):
                line += text.count("\n", end, stray)
                yield Reading(line + 1, refusal=heading.MISSING)
        else:
            yield _reading(form, text, line)


def _reading(form: _Format, text: str, line: int) -> Reading:
    try:
        if len(text) > LONGEST_HAND and len(text := text.rstrip() + "\n") > LONGEST_HAND:
            raise UnreadableError(f"the hand is longer than {LONGEST_HAND:,} characters")
        return Reading(line, form.read(text))
    except OtherGameError as game:
        return Reading(line, other_game=str(game))
    except UnreadableError as error:
        return Reading(line, refusal=str(error))


def _recognise(head: str) -> _Format | None:
    if head.lstrip()[:1] in ("{", "["):
        for form in (_OHH, _JSONL):
            if form.sign.search(head):
                return form
    if any(True for _ in heading.starts(head + "\n")):
        return _POKERSTARS
    return next((form for form in (_PHH, _OHH) if form.sign.search(head)), None)
