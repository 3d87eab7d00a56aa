"""Routes for a partial hand's kept frames, and for correcting a reading in them."""

from contextlib import suppress
from typing import Annotated

import msgspec
from fastapi import Body, Response
from msgspec import Struct

from glyphs.errors import ProfileError, RailbirdError
from glyphs.geometry import Pixels
from glyphs.lines import Line
from glyphs.profile import load_profile
from glyphs.reader import table_reader
from pipeline import evidence
from pipeline.correction import CHOICES, corrected, value_of
from pipeline.learning.library import Library
from pipeline.ocr import Canvas
from pipeline.poker.records import Hand, Status
from pipeline.reducer.timeline import Screen
from pipeline.reducer.view import is_face
from pipeline.reducer.wording import describe_field
from pipeline.streams.messages import FieldBatch
from railbird.dashboard.backend import Backend, Sources
from railbird.dashboard.pictures import Fields, as_image, canvas_at, fields_of
from railbird.dashboard.routing import answers, router


class Readings(Struct):
    layout: Fields | None
    before: Screen
    batches: list[FieldBatch]
    pictured: list[int]
    """The frames whose pictures were kept."""
    doubt_seq: int
    titles: dict[str, str]
    choices: dict[str, tuple[str, ...]]


class Correction(Struct):
    hand: Hand
    learned: bool


@answers("GET", "/hands/{reference}/readings")
def readings(sources: Sources, reference: str) -> Readings:
    """What was read of a partial hand, frame by frame."""
    kept = _kept(sources, sources.store.hand(reference))
    seen, key = kept.readings, next((frame.key for frame in kept.frames if frame.key), None)
    wanted = {batch.seq for batch in seen.batches}
    pictured = [f.seq for f, canvas in evidence.pictures(kept.frames) if canvas and f.seq in wanted]
    fields = {*seen.before, *(event.field for batch in seen.batches for event in batch.events)}
    titles = {field: describe_field(field) for field in sorted(fields)}
    layout = fields_of(key) if key else None
    return Readings(layout, seen.before, seen.batches, pictured, seen.doubt_seq, titles, CHOICES)


@router.get("/hands/{reference}/frames/{seq}", response_class=Response)
def frame(sources: Sources, reference: str, seq: int) -> Response:
    """One of a partial hand's frames, as a PNG image."""
    return as_image(canvas_at(_kept(sources, sources.store.hand(reference)).frames, seq))


@answers("POST", "/hands/{reference}/corrections")
def correct(
    sources: Sources,
    reference: str,
    field: Annotated[str, Body()],
    seq: Annotated[int, Body()],
    text: Annotated[str, Body(description="As the frame shows it; empty for a blank field.")],
) -> Correction:
    """Judge the hand again with this reading, and learn its glyphs. The hand's id may change."""
    old, value = sources.store.hand(reference), value_of(field, text)
    new, kept = corrected(old, _kept(sources, old), field, seq, value)
    still_wanted = msgspec.msgpack.encode(kept) if new.status is Status.PARTIAL else None
    new = sources.hands.supersede(old, new, still_wanted)
    learned = False
    # A correction that the rules then contradict is no lesson.
    is_sound = not any(value in problem for problem in new.problems)
    if value and is_sound and (canvas := canvas_at(kept.frames, seq)):
        with suppress(ProfileError):  # the hand's profile may since have gone
            learned = _learn(sources, canvas, field, value if is_face(value) else text.strip())
    return Correction(new, learned)


def _kept(backend: Backend, hand: Hand) -> evidence.Kept:
    if (data := backend.hands.evidence(hand)) is None:
        raise RailbirdError("no frames are kept of this hand")
    return evidence.unpack(data)


def _learn(backend: Backend, canvas: Canvas, field: str, text: str) -> bool:
    profile, library = load_profile(canvas.key.table.profile), Library(backend.settings.home)
    reader, where = table_reader(profile), (canvas.picture, field, canvas.boxes[field])
    seen: Line | Pixels | None = reader.crop(*where) if is_face(text) else None
    if profile.fields()[field][1].is_written and not field.endswith(".label"):
        seen = reader.line(*where)
    if seen is None or not library.is_learning:
        return False
    library.teach(profile.name, field, seen, text)
    return True
