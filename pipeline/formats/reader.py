"""Cuts a history's bytes, as they arrive, into hands. Memory does not grow with the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pipeline.formats import jsonl
from pipeline.formats.decoding import decoder_for
from pipeline.formats.export import Format
from pipeline.formats.ohh import read as ohh
from pipeline.formats.phh import read as phh
from pipeline.formats.pokerstars import heading
from pipeline.formats.pokerstars import read as pokerstars
from pipeline.formats.values import UnreadableError
from pipeline.poker.records import Hand
from pipeline.poker.verify import Audited, audit_fully

BLOCK = 2**16
"""Bytes to feed at once. The first block decides the format."""
LONGEST_HAND = 2**18  # characters; a long real hand has 20,000
LONGEST_GAP = 2**22
"""Characters in which no hand begins. After more, the rest of the file is not read."""
_LONGEST_START = 2**12

_SUMMARY = re.compile(r"^[^\w\n]*PokerStars Tournament #\d", re.MULTILINE)
_TRANSLATED = re.compile(r"\A\W*.{0,20}PokerStars.{0,30}\d{6}.*\d ?\D? ?/ ?\D?\d")


class HandText(NamedTuple):
    """The text of one hand."""

    file: str
    line: int
    format: Format
    text: str
    zone: str = ""
    """For a time that names none."""


class _Syntax(NamedTuple):
    starts: Callable[[str], Iterable[int]]
    read: Callable[[HandText], Audited]
    sign: re.Pattern[str]
    """Found in a hand of this format, but not in a file's preamble or in another format."""
    ending: str = ""
    """What a file that is still being written ends in only if its last hand may be whole."""


_SYNTAX = {
    Format.JSONL: _Syntax(
        jsonl.starts,
        lambda passage: Audited(jsonl.read_hand(passage.text)),
        re.compile(r'\A(?=.*"hand_id")(?=.*"schema"\s*:)', re.S),
    ),
    Format.OHH: _Syntax(
        ohh.starts,
        lambda passage: audit_fully(ohh.read_hand(passage.text)),
        re.compile(r'"ohh"\s*:\s*\{\s*"'),
    ),
    Format.PHH: _Syntax(
        phh.starts,
        lambda passage: audit_fully(phh.read_hand(passage.text, passage.zone)),
        re.compile(r"""^[ \t]*variant[ \t]*=[ \t]*['"]""", re.MULTILINE),
        "\n\n",
    ),
    Format.POKERSTARS: _Syntax(
        heading.starts,
        lambda passage: audit_fully(pokerstars.read_hand(passage.text, passage.zone)),
        re.compile(r"^[ \t]*(?:Table (?:ID )?'|\*\*\* HOLE CARDS)", re.MULTILINE),
        "\n",
    ),
}


def read_passage(passage: HandText) -> Audited:
    """Raises UnreadableError or OtherGameError."""
    if len(passage.text) > LONGEST_HAND:
        raise UnreadableError(f"the hand is longer than {LONGEST_HAND:,} characters")
    return _SYNTAX[passage.format].read(passage)


def read_hands(data: bytes) -> Iterator[Hand]:
    """Of a whole history, up to the first passage that is no hand."""
    reader = HistoryReader("", data[:BLOCK])
    for start in range(0, len(data), BLOCK):
        yield from (
            read_passage(passage).hand for passage in reader.feed(data[start : start + BLOCK])
        )
    yield from (read_passage(passage).hand for passage in reader.finish())


class HistoryReader:
    def __init__(self, file: str, head: bytes, zone: str = "") -> None:
        """`head` is the file's first block, which must be fed too."""
        self.format = _recognise(decoder_for(head).decode(head))
        self._file = file
        self._zone = zone
        self._decoder = decoder_for(head)
        self._text = ""
        self._line = 1
        self._at_a_start = False
        self._dropped = 0
        """Characters of an overlong passage, which has been given already."""

    def feed(self, data: bytes) -> Iterator[HandText]:
        """The hands that are known to be whole, because the next has begun.

        Raises UnreadableError if the rest of the file is not worth reading.
        """
        return self._split(self._decoder.decode(data))

    def finish(self) -> Iterator[HandText]:
        yield from self._split(self._decoder.decode(b"", final=True) + "\n")
        yield from self._take(self._text)

    def peek(self) -> HandText | None:
        """The last hand, if it could be whole."""
        assert self.format is not None
        if self._at_a_start and self._text.rstrip(" ").endswith(_SYNTAX[self.format].ending):
            return self._passage(self._text)
        return None

    def _split(self, more: str) -> Iterator[HandText]:
        if self.format is None:
            raise UnreadableError("this is no hand history")
        # Files that were joined end to end leave their byte-order marks inside.
        text, taken = (self._text + more).replace("\n\ufeff", "\n"), 0
        for start in _SYNTAX[self.format].starts(text):
            if start > taken:
                yield from self._take(text[taken:start])
            taken, self._at_a_start, self._dropped = start, True, 0
        if self._dropped or len(text) - taken > LONGEST_HAND + _LONGEST_START:
            end = max(taken, len(text) - _LONGEST_START)
            yield from self._take(text[taken:end])
            taken, self._dropped = end, self._dropped + end - taken
            if self._dropped > LONGEST_GAP:
                raise UnreadableError(f"no hand begins in {LONGEST_GAP:,} characters")
        self._text = text[taken:]

    def _take(self, text: str) -> Iterator[HandText]:
        assert self.format is not None
        if not self._dropped and (self._at_a_start or _SYNTAX[self.format].sign.search(text)):
            yield self._passage(text)
        self._line += text.count("\n")

    def _passage(self, text: str) -> HandText:
        assert self.format is not None
        return HandText(self._file, self._line, self.format, text.rstrip() + "\n", self._zone)


def why_no_history(head: bytes) -> str:
    """Of a file whose first block has no format."""
    text = decoder_for(head).decode(head)
    if _SUMMARY.search(text):
        return "a tournament's summary, which holds no hands"
    if _TRANSLATED.match(text):
        return "not in English: set PokerStars to save its hand histories in English"
    return "not a hand history" if head else "empty"


def _recognise(head: str) -> Format | None:
    if head.lstrip()[:1] in ("{", "["):
        for form in (Format.OHH, Format.JSONL):
            if _SYNTAX[form].sign.search(head):
                return form
    if any(True for _ in heading.starts(head + "\n")):
        return Format.POKERSTARS
    return next(
        (f for f in _SYNTAX if f is not Format.POKERSTARS and _SYNTAX[f].sign.search(head)), None
    )
