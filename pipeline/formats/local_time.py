"""The days that people type and read. They are in one zone; None stands for this machine's."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from glyphs.errors import RailbirdError
from pipeline.formats.zones import LOCAL, zone_named

DAY_MS = 86_400_000

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_OUT_OF_RANGE = (OverflowError, OSError, ValueError)


def zone_called(name: str | None) -> tzinfo | None:
    if name is None or name == LOCAL:
        return None
    if (zone := zone_named(name)) is None:
        raise RailbirdError(f"a time zone is like Europe/Paris, UTC or UTC+8, not {name!r}")
    return zone


def local(moment: datetime, zone: tzinfo | None = None) -> datetime:
    try:
        return moment.astimezone(zone)
    except _OUT_OF_RANGE:  # Windows has no local time before 1970
        return moment


def with_offset(moment: datetime, zone: tzinfo | None = None) -> str:
    """`2021-07-30 20:00:00 UTC+02:00`"""
    shown = local(moment, zone)
    return f"{shown:%Y-%m-%d %H:%M:%S} {timezone(shown.utcoffset() or timedelta())}"


def period(given: date | str, zone: tzinfo | None = None) -> tuple[int, int]:
    """The first and last millisecond of a month, a day or a moment."""
    try:
        first, last = (given, given) if isinstance(given, date) else _read(given)
        if not isinstance(first, datetime):
            following = last + timedelta(days=last < date.max)
            start, end = (
                _instants(datetime.combine(d, time.min), zone) for d in (first, following)
            )
            return start[0], end[0] - 1
        once, again = _instants(first, zone)
    except ValueError:
        raise RailbirdError(
            f"a date is like 2021-07, 2021-07-30 or 2021-07-30T18:00, not {given!r}"
        ) from None
    return once, max(once, again)


def offsets(utc_days: Iterable[int], zone: tzinfo | None) -> Iterator[tuple[int, int]]:
    """From when the zone is how far ahead, in milliseconds, over some days counted from 1970."""
    known = None
    for day in sorted(utc_days):
        start, end = day * DAY_MS, (day + 1) * DAY_MS - 1
        if (ahead := _ahead(start, zone)) != known:
            yield start, ahead
        if (known := _ahead(end, zone)) != ahead:
            while end - start > 1:
                middle = (start + end) // 2
                start, end = (middle, end) if _ahead(middle, zone) == ahead else (start, middle)
            yield end, known


def _read(typed: str) -> tuple[date, date]:
    text = typed.strip().replace("/", "-")
    if re.fullmatch(r"\d{4}-\d\d", text):
        first = date.fromisoformat(f"{text}-01")
        return first, first.replace(day=monthrange(first.year, first.month)[1])
    given = (date if len(text) <= len("2021-07-30") else datetime).fromisoformat(text)
    return given, given


def _instants(reading: datetime, zone: tzinfo | None) -> list[int]:
    """A clock's reading by the offset before a change of the clocks, and by the one after it."""
    if reading.tzinfo:
        return [(reading - _EPOCH) // _MILLISECOND] * 2
    try:
        return [round(1000 * reading.replace(tzinfo=zone, fold=n).timestamp()) for n in (0, 1)]
    except _OUT_OF_RANGE:  # such as the year 9999, for "without end"
        return _instants(reading.replace(tzinfo=UTC), zone)


def _ahead(time_ms: int, zone: tzinfo | None) -> int:
    return (local(_EPOCH + time_ms * _MILLISECOND, zone).utcoffset() or timedelta()) // _MILLISECOND
