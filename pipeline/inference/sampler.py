"""Shows the general reader a floating table's frames, about five a second. It does no I/O."""

from collections.abc import Iterator

from msgspec import Struct

from glyphs.discover.plates import line_height
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Thing
from glyphs.discover.tables import find_areas, scanning_scale
from glyphs.image.geometry import Pixels
from pipeline.inference.events import Change
from pipeline.messages import Frame, Sight, TableInfo
from pipeline.reading.canvas import Canvas
from pipeline.reading.frame_reader import OcrState

_BETWEEN_MS = 180


class SamplerState(Struct):
    looked_ms: int = -_BETWEEN_MS
    is_behind: bool = False
    """Whether the picture has changed since it was looked at."""
    table: TableInfo | None = None
    """Of a keyframe that has not been looked at."""
    scale: float | None = None


class Sampler:
    def __init__(
        self, ocr: OcrState, state: SamplerState, canvas: Canvas | None, scanner: Scanner | None
    ) -> None:
        self.ocr, self.state, self.canvas, self.scanner = ocr, state, canvas, scanner

    def catch_up(self, frame: Frame, things: list[Thing]) -> Iterator[Change]:
        """Before a frame is applied: the picture so far is looked at if it has stood, or is due."""
        ocr, state = self.ocr, self.state
        is_due = ocr.time_ms - state.looked_ms >= _BETWEEN_MS or frame.sight is not Sight.VISIBLE
        has_stood = frame.time_ms - ocr.time_ms >= _BETWEEN_MS or not frame.tiles
        if self.canvas and state.is_behind and (is_due or has_stood):
            now = self._scan(self.canvas.picture)
            seen, before = set(now), set(things)
            gone = tuple(place for place, thing in enumerate(things) if thing not in seen)
            new = tuple(thing for thing in now if thing not in before)
            table, state.table = state.table, None
            state.looked_ms, state.is_behind = ocr.time_ms, False
            yield Change(ocr.seq, ocr.time_ms, gone, new, table=table)

    def apply(self, frame: Frame) -> list[Change]:
        """Raises CorruptFrameError; the next frame then counts this one as missed."""
        ocr, state, changes = self.ocr, self.state, []
        if frame.seq != ocr.seq + 1 or (self.canvas is None and frame.tiles and not frame.key):
            changes += self._lose_sight(frame, Sight.MISSED)
        if key := frame.key:
            if self.canvas and self.canvas.picture.shape[:2] != (key.height, key.width):
                self.scanner = state.scale = None
            self.canvas, ocr.key_seq, state.table = Canvas(key, frame.seq), frame.seq, key.table
        if frame.sight is not Sight.VISIBLE:
            changes += self._lose_sight(frame, frame.sight)
        elif self.canvas:
            self.canvas.apply(frame)
            ocr.sight, state.is_behind = Sight.VISIBLE, state.is_behind or bool(frame.tiles)
            changes += [] if frame.tiles else [Change(frame.seq, frame.time_ms)]
        ocr.seq, ocr.time_ms = frame.seq, frame.time_ms
        return changes

    def _scan(self, picture: Pixels) -> list[Thing]:
        if self.state.scale is None:
            if not (areas := find_areas(picture)):
                return []
            self.state.scale = scanning_scale(picture, line_height(areas[0].plates))
        self.scanner = self.scanner or Scanner(self.state.scale)
        return self.scanner.scan(picture)

    def _lose_sight(self, frame: Frame, sight: Sight) -> list[Change]:
        was, self.ocr.sight = self.ocr.sight, sight
        self.canvas, self.ocr.key_seq = None, 0
        return [] if was is sight else [Change(frame.seq, frame.time_ms, sight=sight)]
