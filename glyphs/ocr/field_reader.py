"""Reads fields that have no sheet: by learned glyphs if there are any, else by the recogniser."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from decimal import Decimal
from functools import partial
from typing import Protocol, Self

import numpy as np

from glyphs.image.crop_cache import CropCache
from glyphs.image.filters import denoise
from glyphs.image.geometry import Box, Floats, Pixels, Point, bounds
from glyphs.image.lines import LUMA, Line, find_line
from glyphs.match.marks import read_marks
from glyphs.ocr.cards import read_face, shows_paper
from glyphs.ocr.writing import read_figures, read_words
from glyphs.profile.fields import FieldSpec
from glyphs.values.amounts import Amount
from glyphs.values.field import Field
from glyphs.values.field_values import Kind, Vocabulary, Words
from glyphs.values.readings import BLANK, Reading, Way

OUT_OF_VIEW = Reading(None, 0.0, Way.SHAPE)

_REMEMBERED_LINES = 500
_RECENT = 3  # crops for each field: a name, and the labels that flash in its place
_NOISE = 14  # grey levels, over four pixels
_NOISE_SHARE = 0.1  # of the crop's contrast
_READ_AS: dict[Kind, Kind] = {"currency": "amount", "word": "text"}


class Learned(Protocol):
    """Glyphs that are asked before the recogniser, and may correct it."""

    @property
    def alphabet(self) -> str:
        """Changes when they may be sure of more than before."""

    def read_surely(self, field: Field, coverage: Floats) -> str | None: ...

    def read_line(self, field: Field, line: Line) -> Reading | None:
        """The text as it is written, or None to leave it to the recogniser."""

    def read_card(self, field: Field, crop: Pixels) -> Reading | None: ...

    def amend(self, field: Field, line: Line, recognised: Reading) -> Reading | None:
        """The recogniser's text put right by known glyphs, or None to let it stand or fall."""


class _RecogniserCache:
    """The recogniser's readings, which also serve where only a video's noise has changed."""

    def __init__(self) -> None:
        self._exact = CropCache[Reading]()
        self._recent = defaultdict[Hashable, deque[tuple[Floats, Reading]]](
            lambda: deque(maxlen=_RECENT)
        )

    def get(
        self, field: Hashable, style: Hashable, crop: Pixels, read: Callable[[], Reading]
    ) -> Reading:
        def recall_or_read() -> Reading:
            smooth = denoise(grey := crop @ LUMA)
            noise = min(_NOISE, _NOISE_SHARE * float(np.ptp(grey)))
            recent = self._recent[field, style, crop.shape]
            for earlier, reading in recent:
                if np.abs(smooth - earlier).max() <= noise:
                    return reading
            if (reading := read()).value:
                recent.appendleft((smooth, reading))
            return reading

        return self._exact.get(style, crop, recall_or_read)


class FieldReader:
    def __init__(
        self,
        words: Words | None = None,
        signs: Sequence[str] = (),
        decimals: int | None = None,
        earlier: "FieldReader | None" = None,
    ) -> None:
        """The recogniser is never asked what the `earlier` reader has asked it."""
        self.vocabulary = Vocabulary(words or {}, signs, decimals)
        self.learned: Learned | None = None
        self._readings = CropCache[Reading]()
        self._lines = CropCache[Line | None](_REMEMBERED_LINES)
        self._answers: _RecogniserCache = earlier._answers if earlier else _RecogniserCache()

    def with_glyphs(self, learned: Learned | None) -> Self:
        """Another reader, which shares only the caches that learning does not outdate."""
        reader = copy(self)
        reader.learned, reader._readings = learned, CropCache[Reading]()
        return reader

    def read(
        self, picture: Pixels, field: Field, spec: FieldSpec, anchor: Point = (0, 0)
    ) -> Reading:
        if not bounds(picture).contains(spec.reach.moved(*anchor)):
            return OUT_OF_VIEW

        def crop(box: Box) -> Pixels:
            return picture[box.moved(*anchor).slices]

        boxes = (spec.box, *spec.also)
        if spec.is_written:
            return combine(spec.kind, [self.written(field, spec, crop(box)) for box in boxes])
        faces = [self._face(field, crop(box)) for box in boxes if spec.kind == "card"]
        face = combine(spec.kind, faces)
        return face if face.value else self._marks(picture, spec, anchor, face)

    def _marks(self, picture: Pixels, spec: FieldSpec, anchor: Point, face: Reading) -> Reading:
        """The mark in a field whose `face` is blank or unreadable."""
        marks = (
            (mark, picture[box.moved(*anchor).slices])
            for mark in spec.marks
            for box in ((mark.box,) if mark.box else (spec.box, *spec.also))
        )
        return combine(spec.kind, [read_marks(marks), face])

    def written(self, field: Field, spec: FieldSpec, crop: Pixels) -> Reading:
        style = _READ_AS.get(spec.kind, spec.kind)
        read = partial(self._read_line, field, crop, style, spec)
        return self.interpret(
            self._readings.get((style, spec.ink, spec.grid), crop, read), field, spec.kind
        )

    def line(self, spec: FieldSpec, crop: Pixels) -> Line | None:
        style = spec.ink, spec.grid
        return self._lines.get(style, crop, partial(find_line, crop, *style))

    def interpret(self, writing: Reading, field: Field, kind: Kind) -> Reading:
        """From a line's text to the field's value."""
        if not writing.value:
            return writing._replace(value=None) if kind == "currency" else writing
        value = self.vocabulary.value(writing.value, kind, field.role)
        if kind == "word" and value is None and sum(map(str.isalpha, writing.value)) >= 2:
            value = "other"
        return writing._replace(value=value, text=writing.text or writing.value)

    def _read_line(self, field: Field, crop: Pixels, style: Kind, spec: FieldSpec) -> Reading:
        if not (line := self.line(spec, crop)):
            return BLANK
        learned = self.learned if style == "text" or not line.is_cut else None
        if learned and (known := learned.read_line(field, line)):
            return known._replace(way=Way.LEARNED)
        value_of = partial(self.vocabulary.sense, kind=style)
        is_signed = style == "amount" and "$" in self.vocabulary.signs
        ask = (
            partial(read_words, line)
            if style == "text"
            else partial(read_figures, line, value_of, is_signed)
        )
        reading = self._answers.get(field, (style, spec.ink, spec.grid), crop, ask)
        if learned and (amended := learned.amend(field, line, reading)):
            return amended._replace(way=Way.RECOGNISER, text=reading.text)
        return reading

    def _face(self, field: Field, crop: Pixels) -> Reading:
        def read() -> Reading:
            if not shows_paper(crop):
                return BLANK
            if self.learned and (known := self.learned.read_card(field, crop)):
                return known._replace(way=Way.LEARNED)
            return self._answers.get(field, "card", crop, partial(read_face, crop))

        return self._readings.get("card", crop, read)


def combine(kind: Kind, readings: list[Reading]) -> Reading:
    """One reading for the several boxes of a field."""
    shown = [reading for reading in readings if reading.value != ""]
    if len(shown) < 2:
        return next(iter(shown or readings), BLANK)
    if kind != "amount":
        return max(shown, key=lambda reading: (bool(reading.value), reading.value != "other"))
    weakest = min(shown, key=lambda reading: (bool(reading.value), reading.confidence))
    amounts = [Amount.of(reading.value) for reading in shown if reading.value]
    if not weakest.value or len({amount.in_blinds for amount in amounts}) > 1:
        return weakest._replace(value=None)
    total = sum((amount.value for amount in amounts), Decimal())
    step = sum(amount.step or 0 for amount in amounts) or None
    text = " + ".join(reading.text for reading in shown)
    return weakest._replace(value=str(Amount(total, step, amounts[0].in_blinds)), text=text)
