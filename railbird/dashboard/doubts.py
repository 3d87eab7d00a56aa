"""Routes for a hand's kept frames, and for correcting a reading in them."""

from typing import Annotated

from fastapi import Body, Response
from msgspec import Struct

from glyphs.values.field import parse_field
from pipeline.corrections import evidence
from pipeline.corrections.proposals import CHOICES, describe, propose, readings_with
from pipeline.messages import FieldBatch
from pipeline.poker.records import Hand
from pipeline.reducer.emit.evidence import TextScreen
from pipeline.reducer.prove.wording import describe_field
from railbird.dashboard import correcting
from railbird.dashboard.backend import Sources
from railbird.dashboard.correcting import kept_of
from railbird.dashboard.pictures import Fields, as_image, canvas_at, fields_of
from railbird.dashboard.routing import Paging, answers, router


class Corrected(Struct):
    field: str
    seq: int
    said: str
    learned: bool


class Readings(Struct):
    layout: Fields | None
    before: TextScreen
    batches: list[FieldBatch]
    pictured: list[int]
    """The frames whose pictures were kept."""
    doubt_seq: int
    titles: dict[str, str]
    choices: dict[str, tuple[str, ...]]
    corrections: list[Corrected]


class Objection(Struct):
    objection: str | None


class Correction(Struct):
    hand: Hand
    learned: bool


@answers("GET", "/corrected")
def corrected(sources: Sources, paging: Paging) -> list[Hand]:
    """The verified hands whose frames are kept because of a correction, the newest first."""
    return paging.page(sources.hands.corrected)


@answers("GET", "/hands/{reference}/readings")
def readings(sources: Sources, reference: str) -> Readings:
    """What was read of a partial or corrected hand, frame by frame, with its corrections."""
    kept = kept_of(sources, sources.store.hand(reference))
    seen = readings_with(kept, kept.corrections)
    wanted = {batch.seq for batch in seen.batches}
    pictured = [f.seq for f, canvas in evidence.pictures(kept.frames) if canvas and f.seq in wanted]
    fields = {*seen.before, *(event.field for batch in seen.batches for event in batch.events)}
    return Readings(
        layout=fields_of(kept.key) if kept.key else None,
        before=seen.before,
        batches=seen.batches,
        pictured=pictured,
        doubt_seq=kept.doubt_seq or seen.doubt_seq,
        titles={field: describe_field(parse_field(field)) for field in sorted(fields)},
        choices=CHOICES,
        corrections=[
            Corrected(c.field, c.seq, describe(c), bool(c.taught_to)) for c in kept.corrections
        ],
    )


@router.get("/hands/{reference}/frames/{seq}", response_class=Response)
def frame(sources: Sources, reference: str, seq: int) -> Response:
    """One of a partial or corrected hand's frames, as a PNG image."""
    return as_image(canvas_at(kept_of(sources, sources.store.hand(reference)).frames, seq))


@answers("GET", "/hands/{reference}/objection")
def objection(sources: Sources, reference: str, field: str, seq: int, text: str = "") -> Objection:
    """Why this correction would have to be confirmed, if it would."""
    kept = kept_of(sources, sources.store.hand(reference))
    return Objection(propose(kept, field, seq, text).objection)


@answers("POST", "/hands/{reference}/corrections")
def correct(
    sources: Sources,
    reference: str,
    field: Annotated[str, Body()],
    seq: Annotated[int, Body()],
    text: Annotated[str, Body(description="As the frame shows it; empty for a blank field.")],
    confirmed: Annotated[bool, Body(description="Though the frame seems to disagree.")] = False,
) -> Correction:
    """Judge the hand again with this reading, and learn its glyphs. The hand's id may change."""
    return Correction(
        *correcting.correct(sources, reference, field, seq, text, confirmed=confirmed)
    )


@answers("DELETE", "/hands/{reference}/corrections")
def undo(
    sources: Sources, reference: str, field: str | None = None, seq: int | None = None
) -> Hand:
    """Undo one correction, or all, and what was learned from it. The hand's id may change."""
    return correcting.undo(sources, reference, field, seq)
