"""What a reader makes of one field."""

from typing import NamedTuple


class Reading(NamedTuple):
    value: str | None
    """Empty for a field that shows nothing; None for one that is unreadable."""
    confidence: float
    """From 0 to 1: how closely the pixels match the best explanation, accepted or not."""


BLANK = Reading("", 1.0)
