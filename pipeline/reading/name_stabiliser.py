"""The one step that alters field events between OCR and the reducer. It does no I/O.

Learning changes how the same pixels read, and the reducer would take a name's new spelling for a
new player. So each name is held to its first reading until the next hand.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.strip import is_same_writing
from glyphs.match.cover import may_hide_letters
from glyphs.values.field import HAND, Role, parse_field
from pipeline.messages import FieldBatch, FieldEvent
from pipeline.reading.frame_reader import FrameReader
from pipeline.reading.steady_fields import SteadyFields
from pipeline.reading.table_view import TableView
from pipeline.reading.unsure_names import UnsureNames


class _HeldName(NamedTuple):
    name: str
    coverage: Floats
    is_sure: bool | None = False


class NameStabiliser(SteadyFields):
    """Plain data, so that it outlives a job."""

    held: dict[str, _HeldName] = msgspec.field(default_factory=dict)
    hand: str = ""
    """Its number, or on a table without numbers the button's field."""
    unsure: UnsureNames = msgspec.field(default_factory=UnsureNames)

    def stabilise(self, batches: list[FieldBatch], ocr: FrameReader) -> list[FieldBatch]:
        """What the reducer should be told of the frame that `ocr` has just read as `batches`."""
        events = batches[-1].events if batches else ()
        steady = self.newly_steady(filter(_is_name, events), ocr)
        if not ((view := ocr.view) and view.reader.may_learn):
            return batches
        if events:
            hand = self.hand
            events = tuple(self._stabilised(events, view))
            reread = self.unsure.reread(view.reader.learned, is_new_hand=self.hand != hand)
            batches = [*batches[:-1], replace(batches[-1], events=events, rereadings=reread)]
        for field in steady:
            held, is_shown = self.held.get(str(field)), ocr.state.values.get(str(field))
            if held and not held.is_sure and is_shown and not may_hide_letters(view.crop(field)):
                self.unsure.keep(str(field), held.name, held.coverage)
        return batches

    def _stabilised(self, events: tuple[FieldEvent, ...], view: TableView) -> Iterator[FieldEvent]:
        stated = {event.field: event for event in events}
        if (hand := _hand_in(events, HAND in view.boxes)) and hand != self.hand:
            released, self.held, self.hand = self.held, {}, hand
            for field in [field for field in released if field not in stated]:
                event, held = view.event(parse_field(field)), released[field]
                if (event.value, event.is_sure) == (held.name, held.is_sure):
                    self.held[field] = held
                elif event.value:
                    stated[field] = event
        return (self._hold(event, view) if _is_name(event) else event for event in stated.values())

    def _hold(self, event: FieldEvent, view: TableView) -> FieldEvent:
        field, held = parse_field(event.field), self.held.get(event.field)
        if (held and held.name == event.value) or not view.depends_on_learning(field):
            return event
        line = view.line(field)
        if line and held and is_same_writing(held.coverage, line.coverage):
            return replace(event, value=held.name, is_sure=held.is_sure)
        if line and event.value:
            self.held[event.field] = _HeldName(event.value, line.coverage, event.is_sure)
        return event


def _is_name(event: FieldEvent) -> bool:
    return parse_field(event.field).role is Role.NAME


def _hand_in(events: tuple[FieldEvent, ...], is_numbered: bool) -> str | None:
    if is_numbered:
        return next((event.value for event in events if parse_field(event.field) == HAND), None)
    return next((event.field for event in events if event.value == "button"), None)
