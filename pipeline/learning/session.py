"""One table's OCR, reducer and learning in one process, with no I/O."""

import time
from collections import Counter, deque

from glyphs.learning.notebook import Notebook
from glyphs.profile import Profile
from glyphs.reader import table_reader
from glyphs.reading import Way
from pipeline.client import scribe_for
from pipeline.learning.lessons import MOST_SIGHTINGS, judged, testimony_of
from pipeline.learning.lookout import Lookout, Sighting
from pipeline.ocr import FrameReader
from pipeline.reducer.table import Output, Reducer
from pipeline.reducer.testimony import Testimony
from pipeline.streams.messages import FieldBatch, Frame


class Session:
    def __init__(
        self, profile: Profile, learn: bool = True, notebook: Notebook | None = None
    ) -> None:
        """Tables of one client may share a notebook."""
        self.notebook = notebook or Notebook()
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
                self._reducer = Reducer(scribe_for(batch.table))
            outputs += self._reducer.feed(batch) if self._reducer else []
        if self._learns and (testimony := testimony_of(outputs)) is not None:
            self._learn(testimony)
        return outputs

    def _learn(self, testimony: list[Testimony]) -> None:
        self.notebook.learn(judged(self._sightings, testimony), round(time.time()))
        self._sightings.clear()
        if not (sheets := self.notebook.sheets()).is_like(self._sheets):
            self._sheets = sheets
