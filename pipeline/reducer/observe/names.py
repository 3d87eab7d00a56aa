"""The players' names. The rules cannot prove one, so a record says which are not sure."""

from typing import NamedTuple

from pipeline.reducer.observe.timeline import Timeline


class Name(NamedTuple):
    text: str | None
    sure: bool


def name_at(timeline: Timeline, seat: int) -> Name:
    """For the record of a finished hand."""
    text = timeline.sole(f"{seat}.name")
    return Name(text, sure=text is not None)


def latest_name(timeline: Timeline, seat: int) -> str | None:
    """For a hand in play."""
    return timeline.latest(f"{seat}.name") or None


def is_same_player(reading: str | None, other: str | None) -> bool:
    """Whether two readings of one seat's name may be of the same name."""
    return reading == other
