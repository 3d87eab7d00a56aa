"""Drains one table's frames into field events."""

from contextlib import suppress

import msgspec
import structlog
from redis import RedisError

from glyphs.errors import ProfileError
from glyphs.learning.packing import UnpackingError, pack, unpack
from glyphs.profile.spec import is_shipped
from glyphs.reader import TableReader
from pipeline.learning import exchange
from pipeline.learning.sample_collector import SampleCollector
from pipeline.messages import FieldBatch, Frame, Sight
from pipeline.reading.frame_reader import FrameReader, OcrState
from pipeline.reading.name_stabiliser import NameStabiliser
from pipeline.streams import frames, keys, losses, profiles
from pipeline.streams.connection import Client, Command, Entry, entry_order
from pipeline.tiles import CorruptFrameError
from workers.jobs.picture_cache import PictureCache
from workers.jobs.stages import Stage

log = structlog.get_logger()

_PAGE = 25
_KEPT_FRAMES = 10_000  # of those read; the reducer keeps fewer, if it hears from the table
_NAMES = "lookout"  # the key that the name stabiliser has been stored under since 0.1

_pictures = PictureCache()


def load_state(saved: bytes | None) -> OcrState:
    return msgspec.msgpack.decode(saved, type=OcrState) if saved else OcrState()


def read_frames(client: Client, table: str) -> bool:
    """Returns whether there is news for the reducer."""
    with Stage.OCR.lease(client, _PAGE, table) as lease:
        job = _Job(client, table, lease.saved)
        for entries in lease.pages():
            commands = [command for entry in entries for command in job.read(entry)]
            commands += losses.count_gaps(lease.cursor, entries)
            if (unneeded := job.ocr.state.seq - _KEPT_FRAMES) > 0:
                commands.append(("XTRIM", keys.frames(table), "MINID", unneeded))
            lease.commit(job.saved(), commands)
        if job.ocr.canvas:
            _pictures.keep(table, job.ocr.canvas)
    return job.has_news


class _Job:
    def __init__(self, client: Client, table: str, saved: dict[bytes, bytes]) -> None:
        self._client, self._table = client, table
        state = load_state(saved.get(b"state"))
        self.ocr = FrameReader(state, _pictures.take(client, table, state))
        self.has_news = False
        self._names, self._collector = NameStabiliser(), SampleCollector()
        with suppress(KeyError, UnpackingError):
            self._names = unpack(saved[_NAMES.encode()], NameStabiliser)
            self._collector = unpack(saved[b"collector"], SampleCollector)
        self._reader: TableReader | None = None
        self._is_learning = False
        self._blind_at = 0
        """The last frame, if it could not be read for want of a keyframe. Agents look for this."""

    def read(self, entry: Entry) -> list[Command]:
        if frames.CLOSED in entry[1]:
            return self._publish(self.ocr.close())
        state, commands = self.ocr.state, []
        sight, self._blind_at = state.sight, entry_order(entry[0])[0]
        try:
            frame = frames.decode(entry)
            commands += self._choose_reader(frame, entry[1].get(b"profile"))
            return commands + self._read(frame)
        except RedisError:
            raise
        except Exception as error:  # a retry would fail again, and stop the table for good
            is_expected = isinstance(error, CorruptFrameError | ProfileError)
            cause = str(error) if is_expected else repr(error)
            log.error(
                "frame set aside", frame=self._blind_at, cause=cause, exc_info=not is_expected
            )
        # The reducer heard nothing of this frame, so the next must tell it of the gap.
        self.ocr.canvas, state.key_seq, state.sight = None, 0, sight
        return commands + losses.set_aside(self._table, entry, cause)

    def saved(self) -> dict[str, bytes | int]:
        saved = {"state": msgspec.msgpack.encode(self.ocr.state)}
        if self._reader and self._reader.may_learn:
            saved |= {_NAMES: pack(self._names), "collector": pack(self._collector)}
        return {**saved, "blind": self._blind_at}

    def _choose_reader(self, frame: Frame, archive: bytes | None) -> list[Command]:
        """By the last keyframe's profile, which may have come with it as an `archive`."""
        if not (key := frame.key or (self.ocr.canvas.key if self.ocr.canvas else None)):
            return []
        reference = key.table.profile
        if frame.key and archive and not is_shipped(reference):
            profile = profiles.open_archive(reference, archive)
        elif self._reader and self._reader.profile.reference == reference:
            profile = self._reader.profile
        else:
            profile = profiles.fetch(self._client, reference)
        if not (self._reader and self._reader.profile == profile):
            self._reader, self._is_learning = exchange.hub_reader(self._client, profile)
        return profiles.keep(reference, archive) if frame.key else []

    def _read(self, frame: Frame) -> list[Command]:
        read = self.ocr.feed(frame, self._reader)
        commands = self._publish(self._names.stabilise(read, self.ocr))
        if (samples := self._collector.watch(read, self.ocr)) and self._is_learning:
            commands.append(exchange.add_pending(self._table, frame.seq, samples))
        if self.ocr.canvas or frame.sight is not Sight.VISIBLE:
            self._blind_at = 0
        return commands

    def _publish(self, batches: list[FieldBatch]) -> list[Command]:
        self.has_news |= bool(batches)
        key = keys.fields(self._table)
        return [("XADD", key, "*", "batch", msgspec.msgpack.encode(batch)) for batch in batches]
