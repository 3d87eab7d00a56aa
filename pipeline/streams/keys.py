"""The names of Railbird's keys in Redis. rq keeps its own under `rq:`."""

TABLES = "tables"
"""A set of the tables that have streams."""
HANDS = "hands"
"""The stream of records, from every table."""
SUBSCRIBERS = "subscribers"
"""A hash from a subscriber's name to its place in that stream."""
HUB = "hub"
"""A hash that says which store the hands belong in."""
OFFERED_PROFILES = "profiles"
"""A set of the references of the hub's own profiles."""
LESSONS = "lessons"
"""The stream of what there is to learn from, an entry for each hand."""
SHEETS = "glyphs:sheets"
"""A hash from a profile's name to its learned glyphs."""
EDITIONS = "glyphs:editions"
"""A hash from a profile's name to a digest of those, so that a worker sees when they change."""
LOGS = "logs"
"""The capped stream of every process's log events."""
PROCESSES = "processes"
"""A hash of each process's last sign of life."""
METERS = "meters"
"""A hash of how many entries each stage has done."""
EVERY_TABLE = "all"
"""Stands for the table in the keys of a stage that has none."""


def frames(table: str) -> str:
    return f"frames:{table}"


def fields(table: str) -> str:
    return f"fields:{table}"


def profile(reference: str) -> str:
    """The archive of a profile that is not shipped."""
    return f"profile:{reference}"


def profile_of(table: str) -> str:
    """The reference of a table's profile, unless that is shipped."""
    return f"profile-of:{table}"


def sightings(table: str) -> str:
    """Pictures of fields that wait for the verdict on their hand."""
    return f"sightings:{table}"


def evidence(hand: str) -> str:
    """A partial hand's frames, on their way to the store."""
    return f"evidence:{hand}"


def progress(stage: str, table: str) -> str:
    """A hash of a stage's cursor, its state, and figures for `status`."""
    return f"progress:{stage}:{table}"


def lease(stage: str, table: str) -> str:
    return f"lease:{stage}:{table}"


def queued(stage: str, table: str) -> str:
    return f"queued:{stage}:{table}"
