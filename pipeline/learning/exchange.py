"""Learning's traffic in Redis: sightings and lessons go to the hub, and sheets come back."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b

import structlog

from glyphs.errors import RailbirdError
from glyphs.learning.packing import UnpackingError, pack, unpack
from glyphs.learning.sheets import Sheets
from glyphs.profile.spec import Profile, load_profile
from glyphs.reader import table_reader
from pipeline.learning.glyph_store import GlyphStore, Stamp
from pipeline.learning.sample_collector import Sighting
from pipeline.learning.training_batches import MOST_SIGHTINGS, Lesson, judged
from pipeline.messages import TableInfo
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.streams import keys
from pipeline.streams.connection import Client, Command

log = structlog.get_logger()

_MOST_LESSONS = 200  # about 10 MB, if nobody learns them
_OFF = "*off"  # no profile has such a name

_adopted: dict[Profile, bytes | None] = {}
"""The edition that this process reads each profile with."""


class Publisher:
    """Keeps the sheets in Redis the same as those on the hub's disk, whoever changes these."""

    def __init__(self, client: Client, library: GlyphStore) -> None:
        self._client, self._library = client, library
        self._packed: dict[str, tuple[Stamp | None, bytes, bytes]] = {}

    def poll(self) -> None:
        with suppress(OSError):  # the learn job says why the library cannot be used
            self._publish()

    def _publish(self) -> None:
        self._packed = {name: self._current(name) for name in self._library.profiles()}
        wanted = {name: packed[1:] for name, packed in self._packed.items() if packed[2]}
        if not self._library.is_learning:
            wanted[_OFF] = b"1", b""
        there = {k.decode(): v for k, v in self._client.hgetall(keys.SHEET_DIGESTS).items()}
        pipe = self._client.pipeline()
        for name in there.keys() - wanted.keys():
            pipe.hdel(keys.SHEET_DIGESTS, name).hdel(keys.SHEETS, name)
        for name, (edition, data) in wanted.items():
            if there.get(name) != edition:
                pipe.hset(keys.SHEET_DIGESTS, name, edition).hset(keys.SHEETS, name, data)
        pipe.execute()

    def _current(self, name: str) -> tuple[Stamp | None, bytes, bytes]:
        stamp = self._library.stamp(name)
        if name in self._packed and self._packed[name][0] == stamp:
            return self._packed[name]
        try:
            data = pack(self._library.read(name).sheets())
        except (RailbirdError, OSError) as error:
            log.warning("learned glyphs left out", cause=str(error))
            data = b""
        return stamp, blake2b(data, digest_size=8).digest(), data


def adopt_sheets(client: Client, profile: Profile) -> bool:
    """Read the profile with the hub's latest sheets. Returns whether the hub is learning."""
    edition, off = client.hmget(keys.SHEET_DIGESTS, profile.name, _OFF)
    if _adopted.get(profile) != edition:
        _adopted[profile], data = edition, client.hget(keys.SHEETS, profile.name)
        try:
            table_reader(profile).learned = unpack(data, Sheets) if data else None
        except UnpackingError as error:
            table_reader(profile).learned = None
            log.warning("learned glyphs left out", cause=f"the hub's copy {error}")
    return not off


def report(table: str, seq: int, sightings: Sequence[Sighting]) -> Command:
    where = keys.pending_samples(table)
    return ("XADD", where, "MAXLEN", MOST_SIGHTINGS, "*", "seq", seq, "seen", pack(sightings))


class Witnesses:
    """One table's sightings, as a reducer job takes them up between two commits."""

    def __init__(self, client: Client, table: str) -> None:
        self._client, self._key = client, keys.pending_samples(table)
        self._start = b"-"

    def lesson(
        self, table: TableInfo, seq: int, testimony: Sequence[ConfirmedReading]
    ) -> list[Command]:
        """Hands on what was seen up to the frame at which a hand ended."""
        entries = self._client.xrange(self._key, self._start)
        if not (due := [entry for entry in entries if int(entry[1][b"seq"]) <= seq]):
            return []
        self._start = b"(" + due[-1][0]
        commands: list[Command] = [("XDEL", self._key, *(entry[0] for entry in due))]
        try:
            seen = [one for _, entry in due for one in unpack(entry[b"seen"], list[Sighting])]
        except UnpackingError as error:
            log.warning("lesson skipped", cause=f"a sighting {error}")
            return commands
        lesson = pack(Lesson(load_profile(table.profile).name, judged(seen, testimony)))
        return [
            *commands,
            ("XADD", keys.TRAINING_BATCHES, "MAXLEN", _MOST_LESSONS, "*", "lesson", lesson),
        ]
