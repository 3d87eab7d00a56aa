"""The OCR stage: frames in, field events out. It does no I/O."""

from functools import cached_property
from itertools import compress

import msgspec
import numpy as np
import structlog
from msgspec import Struct
from numpy.typing import NDArray

from glyphs.image.geometry import Box, Pixels
from glyphs.profile.spec import Profile, load_profile
from glyphs.reader import table_reader
from glyphs.values.readings import Reading
from pipeline.messages import (
    SETTLED_MS,
    FieldBatch,
    FieldEvent,
    Frame,
    Keyframe,
    Sight,
    TableInfo,
)
from pipeline.reading.profile_mismatch import ADVICE, Fit
from pipeline.tiles import CorruptFrameError, TileDecoder, tiles_under

log = structlog.get_logger()

# A change in one of these is a new hand, for which every field is stated again. The reducer then
# need not trust a stack or a name that was last reported many hands ago.
_RESTATING = ("game", "hand")


class OcrState(Struct):
    """What must outlive a job. The picture does not: any worker rebuilds it from the keyframe."""

    seq: int = 0
    time_ms: int = 0
    key_seq: int = 0
    """The keyframe that the picture builds on; 0 while waiting for one."""
    sight: Sight = Sight.VISIBLE
    values: dict[str, str | None] = msgspec.field(default_factory=dict)
    unsure: set[str] = msgspec.field(default_factory=set)
    """The fields among them that are names in doubt."""
    news_ms: int = 0
    """When a field last changed, until the reducer has been told that it has stood."""
    fit: Fit = msgspec.field(default_factory=Fit)

    def is_news(self, event: FieldEvent) -> bool:
        known = self.values.get(event.field), event.field in self.unsure
        return event.field not in self.values or known != (event.value, event.is_sure is False)

    def note(self, events: list[FieldEvent]) -> None:
        for event in events:
            self.values[event.field] = event.value
            (self.unsure.add if event.is_sure is False else self.unsure.discard)(event.field)


class Canvas:
    """A table's picture since a keyframe, and where its fields lie."""

    def __init__(self, key: Keyframe, key_seq: int) -> None:
        self.key, self.key_seq = key, key_seq
        self.seq = key_seq - 1
        self._decoder = TileDecoder(key.width, key.height)

    @cached_property
    def boxes(self) -> dict[str, Box]:
        """Only this and reading need the profile; the picture can be rebuilt without it."""
        if len(self.key.anchors) != len(self._profile.spec.layout.seats) + 1:
            raise CorruptFrameError(f"the keyframe does not fit profile {self._profile.name}")
        return table_reader(self._profile).boxes(self.key.anchors)

    @cached_property
    def _profile(self) -> Profile:
        return load_profile(self.key.table.profile)

    @cached_property
    def _reach(self) -> NDArray[np.bool_]:
        """For each field, the tiles under it."""
        reaches = np.zeros((len(self.boxes), *self._decoder.apply(b"").shape), bool)
        for reach, box in zip(reaches, self.boxes.values(), strict=True):
            reach[tiles_under(box.grown(1))] = True
        return reaches

    @property
    def picture(self) -> Pixels:
        return self._decoder.picture

    def apply(self, frame: Frame) -> NDArray[np.bool_]:
        changed = self._decoder.apply(frame.tiles)
        self.seq = frame.seq
        return changed

    def read(self, changed: NDArray[np.bool_] | None = None) -> list[FieldEvent]:
        """Read the fields under the changed tiles, or all of them."""
        reader, events = table_reader(self._profile), []
        touched = np.ones(len(self.boxes), bool)
        if changed is not None:
            touched &= self._reach[:, changed].any(axis=1)
        for name, box in compress(self.boxes.items(), touched.tolist()):
            events.append(event_of(name, reader.read(self.picture, name, box)))
        return events


def event_of(field: str, reading: Reading) -> FieldEvent:
    is_sure = reading.is_sure if reading.value and field.endswith(".name") else None
    return FieldEvent(field, reading.value, round(reading.confidence, 2), is_sure)


class FrameReader:
    def __init__(self, state: OcrState | None = None, canvas: Canvas | None = None) -> None:
        self.state = state or OcrState()
        self.canvas = canvas

    def feed(self, frame: Frame) -> list[FieldBatch]:
        """Raises CorruptFrameError; the next frame fed then counts this one as missed."""
        state = self.state
        batches = []
        if frame.seq != state.seq + 1 or (self.canvas is None and frame.tiles and not frame.key):
            self.canvas, state.key_seq = None, 0
            batches += self._lose_sight(frame, Sight.MISSED)
        if frame.key:
            self.canvas, state.key_seq = Canvas(frame.key, frame.seq), frame.seq
        if frame.sight is not Sight.VISIBLE:
            self.canvas, state.key_seq = None, 0
            batches += self._lose_sight(frame, frame.sight)
        elif self.canvas:
            batches += self._read(frame, self.canvas)
        state.seq, state.time_ms = frame.seq, frame.time_ms
        return batches

    def close(self) -> list[FieldBatch]:
        """For a table whose agent never said that it had closed."""
        return self.feed(Frame(self.state.seq + 1, self.state.time_ms, Sight.CLOSED))

    def _lose_sight(self, frame: Frame, sight: Sight) -> list[FieldBatch]:
        was, self.state.sight = self.state.sight, sight
        self.state.values = {}
        self.state.fit.interrupt()
        return [] if was is sight else [FieldBatch(frame.seq, frame.time_ms, sight=sight)]

    def _read(self, frame: Frame, canvas: Canvas) -> list[FieldBatch]:
        values = self.state.values
        events = canvas.read(canvas.apply(frame))
        events = list(filter(self.state.is_news, events))
        if not values or any(event.field in _RESTATING for event in events):
            events = canvas.read()
        self.state.note(events)
        table = frame.key.table if frame.key else None
        fit, was_trusted = self.state.fit, self.state.fit.is_trusted
        if events or fit.doubted_ms is not None:
            fit.weigh(values, frame.time_ms)
        if not fit.is_trusted:
            return self._withhold(frame, canvas.key.table)
        if not was_trusted:
            events = canvas.read()
        if self.state.sight is Sight.MISFIT:
            log.info("table fits its profile again", table=canvas.key.table.name)
        self.state.sight = Sight.VISIBLE
        is_owed = self.state.news_ms and frame.time_ms - self.state.news_ms >= SETTLED_MS
        if frame.tiles and not (events or frame.key or is_owed):
            return []
        # A batch without events tells the reducer that time has passed.
        if events or is_owed:
            self.state.news_ms = frame.time_ms if events else 0
        return [FieldBatch(frame.seq, frame.time_ms, tuple(events), table=table)]

    def _withhold(self, frame: Frame, table: TableInfo) -> list[FieldBatch]:
        """Tell the reducer that the table cannot be read, and nothing of what it seems to show."""
        was = self.state.sight
        sight = self.state.sight = Sight.MISFIT if self.state.fit.is_misfit else Sight.VISIBLE
        if sight is not was and sight is Sight.MISFIT:
            log.warning(f"the table does not fit its profile: {ADVICE}", table=table.name)
        if sight is was and not frame.key:
            return []
        return [
            FieldBatch(frame.seq, frame.time_ms, sight=sight, table=table if frame.key else None)
        ]
