"""Stands behind the OCR stage while glyphs are learned. It does no I/O.

It collects the steady readings that there may be something to learn from. And since learning
changes how the same pixels read, it holds each name to its first reading until the next hand.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.image.lines import Line
from glyphs.learning.fonts.strip import is_same_writing
from glyphs.learning.samples import Sample, Script
from glyphs.match.cover import may_hide_letters
from glyphs.profile.fields import role
from glyphs.profile.spec import Profile, load_profile
from glyphs.reader import TableReader, needs_recogniser, table_reader
from glyphs.values.readings import Reading, Way
from pipeline.learning.unsure_names import UnsureNames
from pipeline.messages import FieldBatch, FieldEvent, Frame
from pipeline.reading.frame_reader import FrameReader, event_of
from pipeline.reducer.observe.timeline import Moment, has_lasted


class Sighting(Struct, frozen=True):
    value: str | None
    sample: Sample


class _Held(NamedTuple):
    name: str
    coverage: Floats
    is_sure: bool | None = False


class View(NamedTuple):
    """One picture of a table."""

    reader: TableReader
    picture: Pixels
    boxes: dict[str, Box]

    def read(self, field: str) -> Reading:
        return self.reader.read(self.picture, field, self.boxes[field])

    def line(self, field: str) -> Line | None:
        return self.reader.line(self.picture, field, self.boxes[field])

    def may_hide_letters(self, field: str) -> bool:
        return may_hide_letters(self.reader.crop(self.picture, field, self.boxes[field]))

    def is_sheetless(self, field: str) -> bool:
        return self.read(field).way in (Way.RECOGNISER, Way.LEARNED)

    def sample(self, field: str) -> Sample | None:
        reading = self.read(field)
        if Script.of(field) is Script.CARDS:
            crop = self.reader.crop(self.picture, field, self.boxes[field])
            return Sample.of(field, crop, reading.value, reading.way) if reading.value else None
        line = self.line(field) if " + " not in reading.text else None  # a sum of side pots
        return Sample.of(field, line, reading.text, reading.way) if line else None


class Lookout(Struct):
    """Plain data, so that it outlives a job."""

    since: dict[str, Moment] = msgspec.field(default_factory=dict)
    """When each reading appeared that is not yet steady."""
    held: dict[str, _Held] = msgspec.field(default_factory=dict)
    hand: str = ""
    """Its number, or on a table without numbers the button's seat."""
    unsure: UnsureNames = msgspec.field(default_factory=UnsureNames)

    def review(
        self, frame: Frame, batches: list[FieldBatch], ocr: FrameReader
    ) -> tuple[list[FieldBatch], list[Sighting]]:
        """What the reducer should be told of the frame that `ocr` has just read as `batches`."""
        if not ocr.canvas:
            self.since = {}
            return batches, []
        if not may_learn(profile := load_profile(ocr.canvas.key.table.profile)):
            return batches, []
        view = View(table_reader(profile), ocr.canvas.picture, ocr.canvas.boxes)
        now = Moment(frame.seq, frame.time_ms)
        if batches and (events := batches[-1].events):
            for event in events:
                self.since.pop(event.field, None)
                if event.value != "" and view.is_sheetless(event.field):
                    self.since[event.field] = now
            hand = self.hand
            steadied = tuple(self._steadied(events, view))
            reread = self.unsure.reread(view.reader.learned, is_new_hand=self.hand != hand)
            batches = [*batches[:-1], replace(batches[-1], events=steadied, rereadings=reread)]
        return batches, list(self._sightings(now, view, ocr.state.values))

    def _steadied(self, events: tuple[FieldEvent, ...], view: View) -> Iterator[FieldEvent]:
        stated = {event.field: event for event in events}
        if (hand := _hand_in(events, "hand" in view.boxes)) and hand != self.hand:
            released, self.held, self.hand = self.held, {}, hand
            for field in [field for field in released if field not in stated]:
                event, held = event_of(field, view.read(field)), released[field]
                if (event.value, event.is_sure) == (held.name, held.is_sure):
                    self.held[field] = held
                elif event.value:
                    stated[field] = event
        for field, event in stated.items():
            is_name = role(field) == "name" and view.is_sheetless(field)
            yield self._hold(event, view) if is_name else event

    def _hold(self, event: FieldEvent, view: View) -> FieldEvent:
        held = self.held.get(event.field)
        if (held and held.name == event.value) or not (line := view.line(event.field)):
            return event
        if held and is_same_writing(held.coverage, line.coverage):
            return replace(event, value=held.name, is_sure=held.is_sure)
        if event.value:
            self.held[event.field] = _Held(event.value, line.coverage, event.is_sure)
        return event

    def _sightings(
        self, now: Moment, view: View, values: dict[str, str | None]
    ) -> Iterator[Sighting]:
        for field in [field for field, since in self.since.items() if has_lasted(since, now)]:
            del self.since[field]
            # An unreadable name may be one that a wrong glyph refutes, and so is worth a look.
            is_name = role(field) == "name" and not values.get(field.replace("name", "label"))
            if (values.get(field) or is_name) and (sample := view.sample(field)):
                yield Sighting(values.get(field), sample)
            held = self.held.get(field)
            if held and not held.is_sure and values.get(field) and not view.may_hide_letters(field):
                self.unsure.keep(field, held.name, held.coverage)


@cache
def may_learn(profile: Profile) -> bool:
    return profile.spec.other_fonts or needs_recogniser(profile)


def _hand_in(events: tuple[FieldEvent, ...], is_numbered: bool) -> str | None:
    if is_numbered:
        return next((event.value for event in events if event.field == "hand"), None)
    return next((event.field for event in events if event.value == "button"), None)
