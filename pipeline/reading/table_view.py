"""One picture of a table, with the reader that reads it."""

from typing import NamedTuple

from glyphs.image.geometry import Box, Pixels
from glyphs.image.lines import Line
from glyphs.reader import TableReader
from glyphs.values.field import Field, Role
from glyphs.values.readings import Reading, Way
from pipeline.messages import FieldEvent


class TableView(NamedTuple):
    reader: TableReader
    picture: Pixels
    boxes: dict[Field, Box]

    def read(self, field: Field) -> Reading:
        return self.reader.read(self.picture, field, self.boxes[field])

    def event(self, field: Field) -> FieldEvent:
        reading = self.read(field)
        is_sure = reading.is_sure if reading.value and field.role is Role.NAME else None
        return FieldEvent(str(field), reading.value, round(reading.confidence, 2), is_sure)

    def line(self, field: Field) -> Line | None:
        return self.reader.line(self.picture, field, self.boxes[field])

    def crop(self, field: Field) -> Pixels:
        return self.reader.crop(self.picture, field, self.boxes[field])

    def depends_on_learning(self, field: Field) -> bool:
        """Whether no sheet of the profile reads it."""
        return self.read(field).way in (Way.RECOGNISER, Way.LEARNED)
