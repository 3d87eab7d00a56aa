"""From the time on a clock, and the zone that a history names, to UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from pipeline.formats.values import UnreadableError, excerpt

EASTERN = ZoneInfo("America/New_York")
LOCAL = "local"
"""Names this computer's zone."""
UNDATED = "The time is left unknown:"
"""Begins the note on a hand whose time is written but cannot be placed."""

_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+−-]) ?(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
# As PokerStars uses them: each of these follows its place into summer time.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AKT": "America/Anchorage",
    "HT": "Pacific/Honolulu",
    "AT": "America/Halifax",
    "NT": "America/St_Johns",
    "ART": "America/Argentina/Buenos_Aires",
    "BRT": "America/Sao_Paulo",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Paris",
    "MEZ": "Europe/Berlin",
    "EET": "Europe/Helsinki",
    "MSK": "Europe/Moscow",
    "CCT": "Asia/Shanghai",
    "AWST": "Australia/Perth",
    "ACST": "Australia/Adelaide",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}
_NAMES_OF_OFFSETS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT AST VET BOT",
    -3.5: "NST",
    -3: "ADT UYT",
    -2.5: "NDT",
    -2: "BRST",
    0: "UTC GMT Z",
    1: "BST WEST WAT",
    2: "CEST MESZ SAST CAT",
    3: "EEST EAT TRT IDT",
    4: "MSD GST",
    5: "PKT UZT YEKT",
    5.5: "IST",
    5.75: "NPT",
    7: "ICT WIB",
    8: "HKT SGT MYT PHT WITA",
    9: "JST KST WIT",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS_AHEAD = {name: hours for hours, names in _NAMES_OF_OFFSETS.items() for name in names.split()}
_OTHER_MEANINGS = {"CST": (8,), "IST": (1, 2), "AST": (3,), "BST": (6,), "PST": (8,)}


def is_zone(name: str) -> bool:
    return name == LOCAL or zone_named(name) is not None


def to_utc(clock: datetime, written: str, given: str) -> datetime | None:
    """In the zone that is `written` beside it, if that is known, or else in the `given` one.

    An abbreviation with several meanings has the user's own, if that is one of them.
    """
    name = written if is_zone(written) else given
    if not is_zone(name):
        return None
    try:
        if written in _OTHER_MEANINGS:
            own = _placed(clock, given or LOCAL)
            if own.utcoffset() in [timedelta(hours=hours) for hours in _OTHER_MEANINGS[written]]:
                return own.astimezone(UTC)
        return _placed(clock, name).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise UnreadableError(f"the time {clock} is out of range") from None


def unknown_zone(written: str) -> str:
    return f"{UNDATED} {excerpt(written)} is no known zone. Import the hand again with --time-zone."


def _placed(clock: datetime, name: str) -> datetime:
    return clock.astimezone() if name == LOCAL else clock.replace(tzinfo=zone_named(name))


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo | None:
    """From an abbreviation, an offset or an IANA name."""
    if (code := name.upper()) in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[code]))
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    place = name and (_PLACES.get(code) or _iana_names().get(code))
    return ZoneInfo(place) if place else None


@cache
def _iana_names() -> dict[str, str]:
    """A name from a file is looked up here, so it never becomes a path."""
    return {name.upper(): name for name in available_timezones()}
