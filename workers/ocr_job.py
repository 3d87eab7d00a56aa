"""Drains one table's frames into field events."""

import msgspec
import structlog

from glyphs.errors import ProfileError
from pipeline.evidence import pictures
from pipeline.ocr import Canvas, FrameReader, OcrState
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, Entry
from pipeline.streams.lease import Command, Lease
from pipeline.streams.messages import FieldBatch
from pipeline.streams.tiles import CorruptFrameError
from workers.stages import Stage, pages

log = structlog.get_logger()

_PAGE = 25
_KEPT_CANVASES = 128  # about 1.5 MB each
_canvases: dict[str, Canvas] = {}
"""Saves rebuilding a picture when this process gets the same table again."""


def read_frames(client: Client, table: str) -> None:
    with Lease(client, Stage.OCR, table, keys.frames(table)) as lease:
        saved = lease.saved.get(b"state")
        state = msgspec.msgpack.decode(saved, type=OcrState) if saved else OcrState()
        reader = FrameReader(state, _rebuild(client, table, state))
        for entries in pages(lease, _PAGE):
            commands: list[Command] = [
                ("XADD", keys.fields(table), "*", "batch", msgspec.msgpack.encode(batch))
                for entry in entries
                for batch in _read(reader, entry)
            ]
            lease.commit(entries[-1][0], {"state": msgspec.msgpack.encode(state)}, commands)
        if reader.canvas:
            _canvases[table] = reader.canvas
            if len(_canvases) > _KEPT_CANVASES:
                del _canvases[next(iter(_canvases))]


def _read(reader: FrameReader, entry: Entry) -> list[FieldBatch]:
    try:
        return reader.feed(frames.decode(entry))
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
