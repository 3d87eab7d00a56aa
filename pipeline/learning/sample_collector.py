"""Collects the steady readings that glyphs may be learned from. It only watches."""

from msgspec import Struct

from glyphs.learning.samples import Sample, Script
from glyphs.values.field import SEATS, Field, Role
from pipeline.messages import FieldBatch
from pipeline.reading.frame_reader import FrameReader
from pipeline.reading.steady_fields import SteadyFields
from pipeline.reading.table_view import TableView


class CollectedSample(Struct, frozen=True):
    value: str | None
    """The field's, by which the reducer's verdict on it is found."""
    sample: Sample


class SampleCollector(SteadyFields):
    """Plain data, so that it outlives a job."""

    def watch(self, batches: list[FieldBatch], ocr: FrameReader) -> list[CollectedSample]:
        """The samples in the frame that `ocr` has just read as `batches`."""
        collected, values = [], ocr.state.values
        for field in self.newly_steady(batches[-1].events if batches else (), ocr):
            value = values.get(str(field))
            # An unreadable name may be one that a wrong glyph refutes, and so is worth a look.
            is_name = field.role is Role.NAME and not values.get(str(SEATS[field.seat].label))
            if (value or is_name) and ocr.view and (sample := sample_of(field, ocr.view)):
                collected.append(CollectedSample(value, sample))
        return collected


def sample_of(field: Field, view: TableView) -> Sample | None:
    value, _, way, text, _ = view.read(field)
    if Script.of(field.role) is Script.CARDS:
        return Sample.of(field, view.crop(field), value, way) if value else None
    line = view.line(field) if " + " not in text else None  # a sum of side pots
    return Sample.of(field, line, text, way) if line else None
