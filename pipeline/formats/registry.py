"""The formats of hand histories. A new one is a module and an entry in FORMATS."""

import re
from collections.abc import Callable, Iterable
from datetime import tzinfo
from typing import NamedTuple

from pipeline.formats import jsonl, transcript
from pipeline.formats.ohh import read as ohh_read
from pipeline.formats.ohh import write as ohh_write
from pipeline.formats.phh import read as phh_read
from pipeline.formats.phh import write as phh_write
from pipeline.formats.pokerstars import heading
from pipeline.formats.pokerstars import read as stars_read
from pipeline.formats.pokerstars import write as stars_write
from pipeline.poker.parsed_hand import ParsedHand
from pipeline.poker.records import Hand, Status


class Importable(NamedTuple):
    starts: Callable[[str], Iterable[int]]
    """Where hands begin in some text."""
    read: Callable[[str, str], ParsedHand | Hand]
    """From one hand's text, and the zone of a time that names none."""
    sign: re.Pattern[str]
    """Found in a hand of this format, but not in a file's preamble."""
    ending: str = ""
    """What a file that is still being written ends in only if its last hand may be whole."""
    recognises: Callable[[str], bool] | None = None
    """From a file's first block, where other formats have the sign too."""
    is_json: bool = False


class Exportable(NamedTuple):
    write: Callable[[Hand, int, tzinfo | None], str]
    """A hand with what parts it from the next, given its place in the file and the user's zone."""
    suffixes: tuple[str, ...] = ()
    can_write: Callable[[Hand], bool] = lambda hand: hand.status is Status.VERIFIED
    """Other programs' formats have no way to say that a hand is in doubt."""


FORMATS: dict[str, tuple[Importable | None, Exportable | None]] = {
    "pokerstars": (
        Importable(heading.starts, stars_read.read_hand, heading.SIGN, "\n", heading.has_heading),
        Exportable(stars_write.write_hand, (".txt",), stars_write.can_write),
    ),
    "ohh": (
        Importable(ohh_read.starts, ohh_read.read_hand, ohh_read.SIGN, is_json=True),
        Exportable(ohh_write.write_hand, (".ohh",)),
    ),
    "jsonl": (
        Importable(jsonl.starts, jsonl.read_hand, jsonl.SIGN, is_json=True),
        Exportable(jsonl.write_hand, (".jsonl",), lambda hand: True),
    ),
    "phh": (
        Importable(phh_read.starts, phh_read.read_hand, phh_read.SIGN, "\n\n"),
        Exportable(phh_write.write_hand, (".phh", ".phhs")),
    ),
    "transcript": (None, Exportable(transcript.write_hand, (), lambda hand: True)),
}
IMPORTS = {name: form for name, (form, _) in FORMATS.items() if form}
EXPORTS = {name: form for name, (_, form) in FORMATS.items() if form}


def recognise(head: str) -> str | None:
    """The first format that fits. JSON may quote any other, so it leads if the text begins so."""
    is_json = head.lstrip().startswith(("{", "["))
    forms = sorted(IMPORTS.items(), key=lambda entry: entry[1].is_json != is_json)
    return next((name for name, form in forms if (form.recognises or form.sign.search)(head)), None)


def write(hand: Hand, name: str, number: int = 1, zone: tzinfo | None = None) -> str:
    return EXPORTS[name].write(hand, number, zone)
