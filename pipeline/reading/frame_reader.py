"""The OCR stage: frames in, field events out. It does no I/O."""

import msgspec
import structlog
from msgspec import Struct

from glyphs.reader import TableReader
from glyphs.values.field import GAME, HAND, parse_field
from pipeline.messages import SETTLED_MS, FieldBatch, FieldEvent, Frame, Sight, TableInfo
from pipeline.reading.canvas import Canvas
from pipeline.reading.profile_mismatch import ADVICE, ProfileFit
from pipeline.reading.table_view import TableView

log = structlog.get_logger()

# A change in one of these is a new hand, for which every field is stated again. The reducer then
# need not trust a stack or a name that was last reported many hands ago.
_RESTATING = GAME, HAND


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
    fit: ProfileFit = msgspec.field(default_factory=ProfileFit)

    def is_news(self, event: FieldEvent) -> bool:
        known = self.values.get(event.field), event.field in self.unsure
        return event.field not in self.values or known != (event.value, event.is_sure is False)

    def note(self, events: list[FieldEvent]) -> None:
        for event in events:
            self.values[event.field] = event.value
            (self.unsure.add if event.is_sure is False else self.unsure.discard)(event.field)


class FrameReader:
    def __init__(self, state: OcrState | None = None, canvas: Canvas | None = None) -> None:
        self.state = state or OcrState()
        self.canvas = canvas
        self.view: TableView | None = None
        """The last frame, if it showed the table. It is valid until the next is fed."""

    def feed(self, frame: Frame, reader: TableReader | None) -> list[FieldBatch]:
        """`reader` is of the profile that the last keyframe names, if there has been one.

        Raises CorruptFrameError; the next frame fed then counts this one as missed.
        """
        state, self.view, batches = self.state, None, []
        if frame.seq != state.seq + 1 or (self.canvas is None and frame.tiles and not frame.key):
            batches += self._lose_sight(frame, Sight.MISSED)
        if frame.key:
            self.canvas, state.key_seq = Canvas(frame.key, frame.seq), frame.seq
        if frame.sight is not Sight.VISIBLE:
            batches += self._lose_sight(frame, frame.sight)
        elif self.canvas and reader:
            batches += self._read(frame, self.canvas, reader)
        state.seq, state.time_ms = frame.seq, frame.time_ms
        return batches

    def close(self) -> list[FieldBatch]:
        """For a table whose agent never said that it had closed."""
        return self.feed(Frame(self.state.seq + 1, self.state.time_ms, Sight.CLOSED), None)

    def _lose_sight(self, frame: Frame, sight: Sight) -> list[FieldBatch]:
        was, self.state.sight = self.state.sight, sight
        self.canvas, self.state.key_seq = None, 0
        self.state.values = {}
        self.state.fit.interrupt()
        return [] if was is sight else [FieldBatch(frame.seq, frame.time_ms, sight=sight)]

    def _read(self, frame: Frame, canvas: Canvas, reader: TableReader) -> list[FieldBatch]:
        values, changed = (
            self.state.values,
            canvas.fields_under(canvas.apply(frame), reader.profile),
        )
        view = self.view = TableView(reader, canvas.picture, canvas.boxes(reader.profile))
        events = list(filter(self.state.is_news, map(view.event, changed)))
        if not values or any(parse_field(event.field) in _RESTATING for event in events):
            events = list(map(view.event, view.boxes))
        self.state.note(events)
        table = frame.key.table if frame.key else None
        fit, was_trusted = self.state.fit, self.state.fit.is_trusted
        if events or fit.doubted_ms is not None:
            fit.update(values, frame.time_ms)
        if not fit.is_trusted:
            return self._withhold(frame, canvas.key.table)
        if not was_trusted:
            events = list(map(view.event, view.boxes))
        if self.state.sight is Sight.MISMATCH:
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
        sight = self.state.sight = Sight.MISMATCH if self.state.fit.is_mismatch else Sight.VISIBLE
        if sight is not was and sight is Sight.MISMATCH:
            log.warning(f"the table does not fit its profile: {ADVICE}", table=table.name)
        if sight is was and not frame.key:
            return []
        return [
            FieldBatch(frame.seq, frame.time_ms, sight=sight, table=table if frame.key else None)
        ]
