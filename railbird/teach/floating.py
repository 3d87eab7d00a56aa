"""Drafts of floating profiles: from inference or from a saved one, and back to a profile."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import median
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from glyphs.discover.plates import line_height
from glyphs.discover.profiles import appearance_of, boxes_of, pose_among
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Scene, Thing
from glyphs.discover.tables import TableArea, find_areas, scanning_scale
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.locate.pose import Pose
from glyphs.profile.fields import USUAL_KINDS, FieldSpec
from glyphs.profile.layout import FixedAnchor, FloatingLayout
from glyphs.profile.spec import UNKNOWN, Profile, is_inferred
from glyphs.values.field import Field, Role, parse_field
from pipeline.inference.events import Change, looks_of
from pipeline.inference.sampler import Sampler, SamplerState
from pipeline.inference.survey import survey
from pipeline.inference.tracks import Footage, Picture
from pipeline.inference.trial import best_trial
from pipeline.messages import Frame, Keyframe, Sight, TableInfo
from pipeline.reading.frame_reader import OcrState
from pipeline.tiles import TileEncoder
from railbird.teach.draft import FloatingLook, MarkedBox, ProfileDraft
from railbird.teach.recordings import spread

_FRAMES_SEARCHED = 5
_USUAL_LINE = 10  # pixels
_TOLD_BY_PLAY = Role.BET, Role.POT, Role.TOTAL, Role.MARKER
"""Only a proved hand shows whose these are, and what they count."""
_DERIVED = Role.OWN_CARDS, Role.CURRENCY


def tables_in(stills: Sequence[Pixels]) -> list[TableArea]:
    """The chief one in each of a few frames, that with the most seats first."""
    areas = (area for still in spread(stills, _FRAMES_SEARCHED) for area in find_areas(still)[:1])
    return sorted(areas, key=lambda area: -len(area.plates))


def pose_in(profile: Profile, tables: Iterable[TableArea]) -> Pose | None:
    return next(filter(None, (pose_among(profile, table.plates) for table in tables)), None)


def infer(
    pictures: Iterable[tuple[int, Pixels]], stills: Sequence[Pixels], within: Box
) -> ProfileDraft:
    """`pictures` are all of the recordings, each after its time. Without a table, no boxes."""
    nothing = ProfileDraft(area=within, is_proposed=True, floating=FloatingLook())
    if not (tables := tables_in([np.ascontiguousarray(still[within.slices]) for still in stills])):
        return nothing
    area = tables[0].box.moved(within.x, within.y)
    area = area if within == bounds(stills[0]) else within  # a person's framing stands
    scale = scanning_scale(stills[0][area.slices], line_height(tables[0].plates))
    looks = [*looks_of(_changes(_frames(pictures, area), scale), [])]
    changed = [
        Picture(change.time_ms, scene) for change, scene in looks if change.new or change.gone
    ]
    if not (changed and (found := survey(footage := Footage(changed), Box(0, 0, *area[2:])))):
        return nothing
    trial = best_trial(found, UNKNOWN.name, (area.width, area.height), looks, footage)
    events = (event for batch in trial.batches for event in batch.events)
    shown = borne_out((parse_field(event.field), event.value) for event in events)
    sure = {field for field in shown if trial.proved or field.role not in _TOLD_BY_PLAY}
    return draft_of(trial.profile, Pose(area.x, area.y), sure)


def borne_out(readings: Iterable[tuple[Field, str | None]]) -> set[Field]:
    """A back shows where the backs lie, and not where a face would."""
    return {f._replace(index=0) if value == "back" else f for f, value in readings if value}


def draft_of(profile: Profile, pose: Pose, sure: Collection[Field]) -> ProfileDraft:
    spec, (line, *faded) = profile.spec, appearance_of(profile)
    assert isinstance(spec.layout, FloatingLayout)
    area = pose.cover(spec.layout.size)
    groups: list[dict[Any, MarkedBox]] = [{} for _ in spec.layout.anchors]
    for field, boxes in boxes_of(profile).items():
        if field.role in _DERIVED:
            continue
        first, *also = (pose.cover_part(box).clipped(area) for box in boxes)
        if field.part == "card1" and also:
            is_guess = field._replace(index=0) not in sure
            groups[field.seat]["backs"] = MarkedBox(Box.around(also), is_guess=is_guess)
            also = []
        kept = FieldSpec(first, USUAL_KINDS[field.role], also=tuple(also)) if also else None
        groups[field.seat][field.part] = MarkedBox(first, kept, field not in sure)
    return ProfileDraft(
        name="" if is_inferred(profile) else profile.name,
        site="" if spec.site == UNKNOWN.spec.site else spec.site,
        area=area,
        is_proposed=True,
        floating=FloatingLook(round(line * pose.down), *faded),
        centre=groups[0],
        seats=groups[1:],
        words=spec.words,
        own_seat=spec.own_seat,
        rules=spec.rules,
        display=spec.display,
    )


def floating_layout(
    draft: ProfileDraft, centre: FixedAnchor, seats: list[FixedAnchor]
) -> FloatingLayout:
    """Never `inferred`, so that inference leaves a person's work alone."""
    look, size = draft.floating or FloatingLook(), draft.table_area()[2:]
    heights = [seat["stack"].box.height for seat in draft.seats if "stack" in seat]
    line = look.line or round(median(heights or [_USUAL_LINE]))
    return FloatingLayout(size, centre=centre, seats=seats, **asdict(replace(look, line=line)))


def with_derived(centre: dict[Any, FieldSpec], seats: Iterable[dict[Any, FieldSpec]]) -> None:
    """Adds the fields that are read from the boxes of others."""
    for seat in seats:
        backs = seat.pop("backs", None)
        if card := seat.get("card1"):
            seat["card1"] = replace(card, also=(backs.box,) if backs else ())
            seat["own_cards"] = FieldSpec(card.box, USUAL_KINDS[Role.OWN_CARDS])
        if stack := seat.get("stack"):
            centre.setdefault("currency", FieldSpec(stack.box, USUAL_KINDS[Role.CURRENCY]))


def scene_of(table: Pixels, line: float) -> Scene:
    table = np.ascontiguousarray(table)
    return Scene.of(Scanner(scanning_scale(table, line)).scan(table))


def _frames(pictures: Iterable[tuple[int, Pixels]], area: Box) -> Iterator[Frame]:
    key = Keyframe(TableInfo("teach", UNKNOWN.reference), area.width, area.height, ((0, 0),))
    encoder, seq, time_ms = TileEncoder(area.width, area.height), 0, 0
    for seq, (time_ms, picture) in enumerate(pictures, 1):
        tiles = encoder.encode_rgb(picture[area.slices])
        yield Frame(seq, time_ms, key=key if seq == 1 else None, tiles=tiles)
    yield Frame(seq + 1, time_ms, Sight.CLOSED)


def _changes(frames: Iterable[Frame], scale: float) -> Iterator[Change]:
    sampler, things = Sampler(OcrState(), SamplerState(scale=scale), None, None), list[Thing]()
    for frame in frames:
        for change in [*sampler.catch_up(frame, things), *sampler.apply(frame)]:
            things = change.after(things)
            yield change
