"""Hands in any of the formats that Railbird writes."""

from datetime import tzinfo
from enum import StrEnum

from pipeline.poker.records import Hand, Status, to_json

_MOST_POKERSTARS_BOARDS = 3


class Format(StrEnum):
    JSONL = "jsonl"
    POKERSTARS = "pokerstars"
    PHH = "phh"
    OHH = "ohh"
    TRANSCRIPT = "transcript"


def can_write(hand: Hand, form: Format) -> bool:
    """Other programs' formats have no way to say that a hand is in doubt."""
    if form is Format.POKERSTARS and len(hand.other_boards) >= _MOST_POKERSTARS_BOARDS:
        return False
    return hand.status is Status.VERIFIED or form in (Format.JSONL, Format.TRANSCRIPT)


def write(hand: Hand, form: Format, number: int, zone: tzinfo | None = None) -> str:
    """The `number`th hand of a file, with what separates it from the next."""
    from pipeline.formats.ohh import write as ohh
    from pipeline.formats.phh import write as phh
    from pipeline.formats.pokerstars import write as pokerstars
    from pipeline.formats.transcript import transcript

    match form:
        case Format.JSONL:
            return to_json(hand).decode() + "\n"
        case Format.POKERSTARS:
            return pokerstars.write_hand(hand)
        case Format.PHH:
            return phh.write_hand(hand, number)
        case Format.OHH:
            return ohh.write_hand(hand)
        case Format.TRANSCRIPT:
            return transcript(hand, zone) + "\n"
