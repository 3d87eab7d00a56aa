"""Tells when a reading that depends on learned glyphs has stood long enough to be trusted."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from glyphs.values.field import Field, parse_field
from pipeline.messages import FieldEvent
from pipeline.reading.frame_reader import FrameReader
from pipeline.reducer.observe.timeline import Moment, has_lasted


class SteadyFields(Struct):
    since: dict[str, Moment] = msgspec.field(default_factory=dict)
    """When each reading appeared that is not yet steady."""

    def newly_steady(self, events: Iterable[FieldEvent], ocr: FrameReader) -> list[Field]:
        """Call for every frame that `ocr` is fed, with those of its events that are of interest."""
        if not (ocr.view and ocr.view.reader.may_learn):
            self.since = {}
            return []
        now = Moment(ocr.state.seq, ocr.state.time_ms)
        for event in events:
            self.since.pop(event.field, None)
            if event.value != "" and ocr.view.depends_on_learning(parse_field(event.field)):
                self.since[event.field] = now
        steady = [field for field, since in self.since.items() if has_lasted(since, now)]
        for field in steady:
            del self.since[field]
        return list(map(parse_field, steady))
