"""One real hand, read with a fault and stored with its frames, behind the dashboard."""

import json
from functools import cache
from types import SimpleNamespace

from msgspec.structs import replace

from glyphs.image.geometry import Box
from glyphs.reader import table_reader
from glyphs.values.field import parse_field
from harness import samples
from pipeline.client import table_config
from pipeline.corrections import evidence
from pipeline.learning.glyph_store import GlyphStore
from pipeline.messages import FieldEvent
from pipeline.poker.records import Hand
from pipeline.reading.canvas import pictures
from pipeline.reading.frame_reader import FrameReader
from pipeline.reducer.table import Reducer
from pipeline.tiles import TileEncoder
from tests.system.site import Site

TRUTH = samples.truth(samples.SHORT_STACKS)[1]


@cache
def clean():
    """Frames and their readings, until the fourth hand begins."""
    return _read(samples.frames(samples.SHORT_STACKS))


@cache
def covered(field):
    """With the same striped patch over a field from first to last."""
    frames, encoder = [], None
    for frame, canvas in pictures(clean()[0]):
        picture, (x, y, width, height) = (
            canvas.picture.copy(),
            canvas.boxes(samples.POKERTH)[parse_field(field)],
        )
        patch = picture[Box(x, y, width, height).slices]
        patch[:], patch[::4] = (250, 240, 170), (20, 20, 90)
        encoder = TileEncoder(canvas.key.width, canvas.key.height) if frame.key else encoder
        frames.append(replace(frame, tiles=encoder.encode_rgb(picture)))
    return _read(frames)


def misread(field, shown, read):
    frames, batches = clean()

    def spoilt(event):
        return FieldEvent(field, read) if (event.field, event.value) == (field, shown) else event

    return frames, [replace(batch, events=tuple(map(spoilt, batch.events))) for batch in batches]


def first_showing(field, value, after=0):
    return next(
        batch.seq
        for batch in clean()[1]
        if batch.seq > after and (field, value) in ((e.field, e.value) for e in batch.events)
    )


def reduced(batches, number="1-2"):
    reducer = Reducer(table_config(batches[0].table, samples.POKERTH))
    outputs = (output for batch in batches for output in reducer.feed(batch))
    return next(o for o in outputs if isinstance(o.record, Hand) and o.record.hand_id == number)


def _read(frames):
    reader, kept, batches = FrameReader(), [], []
    for frame in frames:
        kept.append(frame)
        batches += reader.feed(frame, table_reader(samples.POKERTH))
        if any((event.field, event.value) == ("hand", "4") for event in batches[-1].events):
            break
    return kept, batches


class CorrectingSite(Site):
    def __init__(self, address, hands, home):
        self.address, self.hands, self.home = address, hands, home

    def store(self, frames, batches):
        output = reduced(batches)
        self.hands.add(output.record, output.evidence and evidence.pack(output.evidence, frames))
        return self.hand()

    def hand(self):
        (hand,) = self.get("hands")
        return hand

    def correct(self, field, seq, text, **more):
        body = {"field": field, "seq": seq, "text": text, **more}
        return self._answer(method="POST", body=body)

    def undo(self, **which):
        return self._answer(which, method="DELETE")

    def learned(self):
        return GlyphStore(self.home).read("pokerth")

    def _answer(self, *query, **request):
        with self.open("api/hands/1-2/corrections", *query, **request) as answer:
            said = json.load(answer)
            return SimpleNamespace(**{"error": None} | said)
