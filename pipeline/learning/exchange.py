"""Learning's traffic in Redis: samples and training batches go to the hub, and sheets come back."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b

import structlog
from cachetools import LRUCache

from glyphs.errors import RailbirdError
from glyphs.learning.packing import UnpackingError, pack, unpack
from glyphs.learning.sheets import Sheets
from glyphs.profile.spec import Profile
from glyphs.reader import TableReader, table_reader
from pipeline.learning.glyph_store import GlyphStore, Stamp
from pipeline.learning.sample_collector import CollectedSample
from pipeline.learning.training_batches import MOST_SAMPLES, TrainingBatch, with_verdicts
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.streams import keys
from pipeline.streams.connection import Client, Command

log = structlog.get_logger()

_MOST_BATCHES = 200  # about 10 MB, if nobody learns them
_OFF = "*off"  # no profile has such a name

_readers = LRUCache[Profile, tuple[bytes | None, TableReader]](32)
"""Spares unpacking the sheets for every job: the latest reader, with their digest."""


class Publisher:
    """Keeps the sheets in Redis the same as those on the hub's disk, whoever changes these."""

    def __init__(self, client: Client, store: GlyphStore) -> None:
        self._client, self._store = client, store
        self._packed: dict[str, tuple[Stamp | None, bytes, bytes]] = {}

    def poll(self) -> None:
        with suppress(OSError):  # the learn job says why the glyph store cannot be used
            self._publish()

    def _publish(self) -> None:
        self._packed = {name: self._current(name) for name in self._store.profiles()}
        wanted = {name: packed[1:] for name, packed in self._packed.items() if packed[2]}
        if not self._store.is_learning:
            wanted[_OFF] = b"1", b""
        there = {k.decode(): v for k, v in self._client.hgetall(keys.SHEET_DIGESTS).items()}
        pipe = self._client.pipeline()
        for name in there.keys() - wanted.keys():
            pipe.hdel(keys.SHEET_DIGESTS, name).hdel(keys.SHEETS, name)
        for name, (digest, data) in wanted.items():
            if there.get(name) != digest:
                pipe.hset(keys.SHEET_DIGESTS, name, digest).hset(keys.SHEETS, name, data)
        pipe.execute()

    def _current(self, name: str) -> tuple[Stamp | None, bytes, bytes]:
        stamp = self._store.stamp(name)
        if name in self._packed and self._packed[name][0] == stamp:
            return self._packed[name]
        try:
            data = pack(self._store.read(name).sheets())
        except (RailbirdError, OSError) as error:
            log.warning("learned glyphs left out", cause=str(error))
            data = b""
        return stamp, blake2b(data, digest_size=8).digest(), data


def hub_reader(client: Client, profile: Profile) -> tuple[TableReader, bool]:
    """A reader with the hub's latest sheets, and whether the hub is learning from such tables."""
    if not (plain := table_reader(profile)).may_learn:
        return plain, False
    digest, off = client.hmget(keys.SHEET_DIGESTS, profile.name, _OFF)
    known, reader = _readers.get(profile, (None, plain))
    if known != digest:
        reader = plain.with_glyphs(_sheets(client, profile))
        _readers[profile] = digest, reader
    return reader, not off


def _sheets(client: Client, profile: Profile) -> Sheets | None:
    try:
        return unpack(data, Sheets) if (data := client.hget(keys.SHEETS, profile.name)) else None
    except UnpackingError as error:
        log.warning("learned glyphs left out", cause=f"the hub's copy {error}")
        return None


def add_pending(table: str, seq: int, samples: Sequence[CollectedSample]) -> Command:
    where = keys.pending_samples(table)
    return ("XADD", where, "MAXLEN", MOST_SAMPLES, "*", "seq", seq, "seen", pack(samples))


class PendingSamples:
    """One table's samples, as a reducer job takes them up between two commits."""

    def __init__(self, client: Client, table: str) -> None:
        self._client, self._key = client, keys.pending_samples(table)
        self._start = b"-"

    def training_batch(
        self, profile: Profile, seq: int, readings: Sequence[ConfirmedReading]
    ) -> list[Command]:
        """Hands on what was collected up to the frame at which a hand ended."""
        entries = self._client.xrange(self._key, self._start)
        if not (due := [entry for entry in entries if int(entry[1][b"seq"]) <= seq]):
            return []
        self._start = b"(" + due[-1][0]
        taken: Command = ("XDEL", self._key, *(entry[0] for entry in due))
        try:
            samples = [s for _, entry in due for s in unpack(entry[b"seen"], list[CollectedSample])]
        except UnpackingError as error:
            log.warning("training batch skipped", cause=f"a sample {error}")
            return [taken]
        batch = pack(TrainingBatch(profile.name, with_verdicts(samples, readings)))
        added = ("XADD", keys.TRAINING_BATCHES, "MAXLEN", _MOST_BATCHES, "*", "lesson", batch)
        return [taken, added]
