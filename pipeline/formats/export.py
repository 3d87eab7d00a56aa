"""The names of the formats that Railbird writes."""

from enum import StrEnum

from pipeline.formats.registry import write

__all__ = ["Format", "write"]


class Format(StrEnum):
    JSONL = "jsonl"
    POKERSTARS = "pokerstars"
    PHH = "phh"
    OHH = "ohh"
    TRANSCRIPT = "transcript"
