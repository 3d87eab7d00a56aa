"""What a partial hand keeps: its readings, as many frames as the budget allows, and corrections."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from glyphs.errors import RailbirdError
from pipeline.messages import Frame, Keyframe
from pipeline.poker.records import Hand
from pipeline.reading.canvas import pictures
from pipeline.reducer.emit.evidence import Evidence
from pipeline.reducer.observe.timeline import Moment
from pipeline.tiles import TileEncoder

FORMAT = 1
MAX_BYTES_PER_HAND = 8_000_000


class Correction(Struct, frozen=True):
    field: str
    seq: int
    """The frame that the person looked at."""
    value: str
    was: str | None
    span: tuple[Moment, Moment | None]
    """The first frame that it is about, and the first after that which it is not about."""
    sample: bytes = b""
    """Its picture and text, packed, if glyphs can be learned from them."""
    taught_to: str = ""
    """The profile whose glyphs have learned the sample."""


class Kept(Struct, frozen=True):
    readings: Evidence
    """Without the corrections."""
    frames: list[Frame]
    """From a keyframe on."""
    format: int = FORMAT
    corrections: tuple[Correction, ...] = ()
    uncorrected: Hand | None = None
    """The record as it was before the first correction."""
    doubt_seq: int | None = None
    """Where the hand stops making sense with the corrections."""

    @property
    def key(self) -> Keyframe | None:
        return next((frame.key for frame in self.frames if frame.key), None)


class _Label(Struct):
    format: int


def pack(readings: Evidence, frames: Iterable[Frame]) -> bytes:
    """`frames` start at a keyframe, however long before the hand that is."""
    kept: list[Frame] = []
    size = 0
    for frame in _from_seq(frames, readings.batches[0].seq):
        if (size := size + len(frame.tiles)) > MAX_BYTES_PER_HAND:
            break
        kept.append(frame)
    return msgspec.msgpack.encode(Kept(readings, kept))


def unpack(data: bytes) -> Kept:
    try:
        if (found := msgspec.msgpack.decode(data, type=_Label).format) > FORMAT:
            raise RailbirdError(f"this hand's frames are in format {found}: upgrade Railbird")
        return msgspec.msgpack.decode(data, type=Kept)
    except msgspec.DecodeError as error:
        raise RailbirdError(f"this hand's frames are damaged: {error}") from error


def _from_seq(frames: Iterable[Frame], first: int) -> Iterator[Frame]:
    """Fold everything up to the first wanted frame into one keyframe."""
    frames = iter(frames)
    for frame, canvas in pictures(frames):
        if frame.seq >= first and canvas:
            tiles = TileEncoder(canvas.key.width, canvas.key.height).encode_rgb(canvas.picture)
            yield msgspec.structs.replace(frame, key=canvas.key, tiles=tiles)
            break
    yield from frames
