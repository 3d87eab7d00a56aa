"""One table's OCR, reducer and learning in one process, with no I/O."""

import time
from collections import Counter, deque

from glyphs.learning.state import LearningState
from glyphs.profile.spec import Profile
from glyphs.reader import table_reader
from glyphs.values.readings import Way
from pipeline.client import table_config
from pipeline.learning.sample_collector import Lookout, Sighting
from pipeline.learning.training_batches import MOST_SIGHTINGS, judged, testimony_of
from pipeline.messages import FieldBatch, Frame
from pipeline.reading.frame_reader import FrameReader
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.reducer.table import Output, Reducer


class Session:
    def __init__(
        self, profile: Profile, learn: bool = True, notebook: LearningState | None = None
    ) -> None:
        """Tables of one client may share a notebook."""
        self.notebook = notebook or LearningState()
        self.ways: Counter[Way] = Counter()
        """How the steady readings were made that no shipped sheet could make."""
        self.batches: list[FieldBatch] = []
        """What was read of the last frame."""
        self._learns = learn
        self._reader = table_reader(profile)
        self._sheets = self.notebook.sheets()
        self._ocr, self._lookout = FrameReader(), Lookout()
        self._reducer: Reducer | None = None
        self._sightings: deque[Sighting] = deque(maxlen=MOST_SIGHTINGS)

    @property
    def ocr(self) -> FrameReader:
        return self._ocr

    def feed(self, frame: Frame) -> list[Output]:
        if self._reader.learned is not self._sheets:  # the whole process shares the reader
            self._reader.learned = self._sheets
        self.batches, seen = self._lookout.review(frame, self._ocr.feed(frame), self._ocr)
        self._sightings += seen
        self.ways.update(sighting.sample.way for sighting in seen)
        outputs = []
        for batch in self.batches:
            if batch.table and not self._reducer:
                self._reducer = Reducer(table_config(batch.table))
            outputs += self._reducer.feed(batch) if self._reducer else []
        if self._learns and (testimony := testimony_of(outputs)) is not None:
            self._learn(testimony)
        return outputs

    def _learn(self, testimony: list[ConfirmedReading]) -> None:
        self.notebook.learn(judged(self._sightings, testimony), round(time.time()))
        self._sightings.clear()
        if not (sheets := self.notebook.sheets()).is_like(self._sheets):
            self._sheets = sheets
