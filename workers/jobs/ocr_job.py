"""Drains one table's frames into field events."""

from contextlib import suppress

import msgspec
import structlog
from redis import RedisError

from glyphs.errors import ProfileError
from glyphs.learning.packing import UnpackingError, pack, unpack
from pipeline.learning import exchange
from pipeline.learning.sample_collector import Lookout, may_learn
from pipeline.messages import FieldBatch, Frame, Sight
from pipeline.reading.frame_reader import FrameReader, OcrState
from pipeline.streams import frames, keys, losses, profiles
from pipeline.streams.connection import Client, Command, Entry, entry_order
from pipeline.tiles import CorruptFrameError
from workers.jobs.picture_cache import PictureCache
from workers.jobs.stages import Stage

log = structlog.get_logger()

_PAGE = 25
_KEPT_FRAMES = 10_000  # of those read; the reducer keeps fewer, if it hears from the table

_canvases = PictureCache()


def load_state(saved: bytes | None) -> OcrState:
    return msgspec.msgpack.decode(saved, type=OcrState) if saved else OcrState()


def read_frames(client: Client, table: str) -> bool:
    """Returns whether there is news for the reducer."""
    with Stage.OCR.lease(client, _PAGE, table) as lease:
        job = _Job(client, table, lease.saved)
        for entries in lease.pages():
            commands = [command for entry in entries for command in job.read(entry)]
            commands += losses.count_gaps(lease.cursor, entries)
            if (unneeded := job.reader.state.seq - _KEPT_FRAMES) > 0:
                commands.append(("XTRIM", keys.frames(table), "MINID", unneeded))
            lease.commit(job.saved(), commands)
        if job.reader.canvas:
            _canvases.keep(table, job.reader.canvas)
    return job.has_news


class _Job:
    def __init__(self, client: Client, table: str, saved: dict[bytes, bytes]) -> None:
        self._client, self._table = client, table
        state = load_state(saved.get(b"state"))
        self.reader = FrameReader(state, _canvases.take(client, table, state))
        self.has_news = False
        self._lookout = Lookout()
        with suppress(KeyError, UnpackingError):
            self._lookout = unpack(saved[b"lookout"], Lookout)
        self._is_learning: bool | None = None
        """None until a frame shows a table whose glyphs may be learned."""
        self._blind_at = 0
        """The last frame, if it could not be read for want of a keyframe. Agents look for this."""

    def read(self, entry: Entry) -> list[Command]:
        state = self.reader.state
        if frames.CLOSED in entry[1]:
            return self._events(self.reader.close())
        sight, self._blind_at = state.sight, entry_order(entry[0])[0]
        try:
            return self._read(frames.decode(entry), entry[1].get(b"profile"))
        except RedisError:
            raise
        except Exception as error:  # a retry would fail again, and stop the table for good
            is_expected = isinstance(error, CorruptFrameError | ProfileError)
            cause = str(error) if is_expected else repr(error)
            log.error(
                "frame set aside", frame=self._blind_at, cause=cause, exc_info=not is_expected
            )
        # The reducer heard nothing of this frame, so the next must tell it of the gap.
        self.reader.canvas, state.key_seq, state.sight = None, 0, sight
        return losses.set_aside(self._table, entry, cause)

    def saved(self) -> dict[str, bytes | int]:
        state = msgspec.msgpack.encode(self.reader.state)
        lookout = {} if self._is_learning is None else {"lookout": pack(self._lookout)}
        return {"state": state, "blind": self._blind_at, **lookout}

    def _read(self, frame: Frame, archive: bytes | None) -> list[Command]:
        client, reader, commands = self._client, self.reader, []
        if frame.key:
            commands += profiles.accept(client, frame.key.table.profile, archive)
        if key := frame.key or (reader.canvas.key if reader.canvas else None):
            profile = profiles.fetch(client, key.table.profile)
            if self._is_learning is None and may_learn(profile):
                self._is_learning = exchange.adopt_sheets(client, profile)
        batches, seen = self._lookout.review(frame, reader.feed(frame), reader)
        commands += self._events(batches)
        if seen and self._is_learning:
            commands.append(exchange.report(self._table, frame.seq, seen))
        if reader.canvas or frame.sight is not Sight.VISIBLE:
            self._blind_at = 0
        return commands

    def _events(self, batches: list[FieldBatch]) -> list[Command]:
        self.has_news |= bool(batches)
        key = keys.fields(self._table)
        return [("XADD", key, "*", "batch", msgspec.msgpack.encode(batch)) for batch in batches]
