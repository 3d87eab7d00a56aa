"""Drains one table's frames into field events."""

from contextlib import suppress

import msgspec
import structlog
from redis import RedisError

from glyphs.errors import ProfileError
from glyphs.learning.packing import UnpackingError, pack, unpack
from glyphs.profile import load_profile
from pipeline.evidence import pictures
from pipeline.learning import exchange
from pipeline.learning.lookout import Lookout, may_learn
from pipeline.ocr import Canvas, FrameReader, OcrState
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, Entry
from pipeline.streams.lease import Command, Lease
from pipeline.streams.messages import Frame
from pipeline.streams.tiles import CorruptFrameError
from workers.stages import Stage, pages

log = structlog.get_logger()

_PAGE = 25
_KEPT_CANVASES = 128  # about 1.5 MB each
_canvases: dict[str, Canvas] = {}
"""Saves rebuilding a picture when this process gets the same table again."""


class _Learning:
    """Reads one job's frames with the latest learned glyphs, and reports what could be learned."""

    def __init__(self, client: Client, table: str, saved: bytes | None) -> None:
        self._client, self._table = client, table
        self._lookout = Lookout()
        with suppress(UnpackingError):
            self._lookout = unpack(saved, Lookout) if saved else self._lookout
        self._is_on: bool | None = None
        """None until a frame shows a table whose glyphs may be learned."""

    def read(self, frame: Frame, reader: FrameReader) -> list[Command]:
        key = frame.key or (reader.canvas.key if reader.canvas else None)
        if key and self._is_on is None and may_learn(profile := load_profile(key.table.profile)):
            self._is_on = exchange.adopt_sheets(self._client, profile)
        batches, seen = self._lookout.review(frame, reader.feed(frame), reader)
        commands: list[Command] = [
            ("XADD", keys.fields(self._table), "*", "batch", msgspec.msgpack.encode(batch))
            for batch in batches
        ]
        if seen and self._is_on:
            commands.append(exchange.report(self._table, frame.seq, seen))
        return commands

    def saved(self) -> dict[str, bytes]:
        return {} if self._is_on is None else {"lookout": pack(self._lookout)}


def read_frames(client: Client, table: str) -> None:
    with Lease(client, Stage.OCR, table, keys.frames(table)) as lease:
        saved = lease.saved.get(b"state")
        state = msgspec.msgpack.decode(saved, type=OcrState) if saved else OcrState()
        reader = FrameReader(state, _rebuild(client, table, state))
        learning = _Learning(client, table, lease.saved.get(b"lookout"))
        for entries in pages(lease, _PAGE):
            commands = [command for entry in entries for command in _read(reader, learning, entry)]
            saved_now = {"state": msgspec.msgpack.encode(state), **learning.saved()}
            lease.commit(entries[-1][0], saved_now, commands)
        if reader.canvas:
            _canvases[table] = reader.canvas
            if len(_canvases) > _KEPT_CANVASES:
                del _canvases[next(iter(_canvases))]


def _read(reader: FrameReader, learning: _Learning, entry: Entry) -> list[Command]:
    try:
        return learning.read(frames.decode(entry), reader)
    except RedisError:
        raise
    except (CorruptFrameError, ProfileError) as error:
        log.error("frame skipped", frame=entry[0].decode(), cause=str(error))
    except Exception:  # a retry would fail again, and stop the table for good
        log.exception("frame skipped", frame=entry[0].decode())
    reader.canvas, reader.state.key_seq = None, 0
    return []


def _rebuild(client: Client, table: str, state: OcrState) -> Canvas | None:
    """The picture as of the last frame read, by whichever worker read it."""
    canvas = _canvases.pop(table, None)
    if not state.key_seq:
        return None
    if canvas and not (canvas.key_seq == state.key_seq and canvas.seq <= state.seq):
        canvas = None
    first = canvas.seq + 1 if canvas else state.key_seq
    if first <= state.seq:
        for _, rebuilt in pictures(frames.between(client, table, first, state.seq), canvas):
            canvas = rebuilt
    return canvas if canvas and canvas.seq == state.seq else None
