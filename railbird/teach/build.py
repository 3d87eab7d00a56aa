"""From a draft to the files of a profile."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from glyphs.image.geometry import Box, Pixels
from glyphs.image.png import from_png, to_png
from glyphs.profile.archive import MAIN
from glyphs.profile.fields import USUAL_KINDS, FieldSpec, SpriteSpec
from glyphs.profile.layout import FixedAnchor, FixedLayout, Layout
from glyphs.profile.scenery import make_scenery
from glyphs.profile.spec import FORMAT, Profile, ProfileSpec, make_profile
from glyphs.profile.writing import to_toml
from railbird.teach.copying import plate_of
from railbird.teach.draft import BOARD, MarkedBox, ProfileDraft, SeatBoxes, field_of
from railbird.teach.examples import back_colours
from railbird.teach.floating import floating_layout, with_derived
from railbird.teach.recordings import of_the_table, spread

_SCENERY = "scenery.png"
_SCENERY_FRAMES = 15
_CENTRE = FixedAnchor((0, 0), ["centre"])


def build(draft: ProfileDraft, base: Profile | None, stills: Sequence[Pixels] = ()) -> Profile:
    """`base` is the profile that is being edited. Without stills, one to read with, not to find."""
    if draft.floating:
        return _floating(draft)
    area = draft.table_area()
    files: dict[str, bytes] = {}
    sprites: dict[str, list[SpriteSpec]] = {}
    for kind in sorted({example.kind for example in draft.examples} | {"mark"}):
        named = [example for example in draft.examples if example.kind == kind]
        sprites[sheet := f"taught-{kind}"] = []
        if named:
            files[file := f"{sheet}.png"] = to_png(_strip([from_png(e.png) for e in named]))
            sprites[sheet] = [SpriteSpec(file, [example.value for example in named])]

    backs = back_colours(draft.examples)

    def field(name: str, boxes: Mapping[Any, MarkedBox]) -> FieldSpec:
        spec = _placed(name, boxes[name], area)
        if name in ("card1", "card2") and spec.kind == "card":
            apart = boxes["backs"].box.moved(-area.x, -area.y) if "backs" in boxes else None
            spec = replace(spec, marks=spec.marks + tuple(replace(m, box=apart) for m in backs))
        sheet = f"taught-{spec.kind}"
        return replace(spec, examples=sheet if sheet in sprites else None)

    def group(boxes: Mapping[Any, MarkedBox]) -> dict[Any, FieldSpec]:
        return {name: field(name, boxes) for name in boxes if name != "backs"}

    seats = {name: group(boxes) for name, boxes in _seats(draft).items()}
    anchors = [FixedAnchor((0, 0), [name]) for name in seats]
    layout = FixedLayout(area[2:], _SCENERY, _CENTRE, anchors)
    spec = replace(_spec(draft, layout, group(draft.centre), seats), sprites=sprites)
    if base:
        spec = _inherit(spec, base, files)
    if stills:
        frames = spread(of_the_table([still[area.slices] for still in stills]), _SCENERY_FRAMES)
        personal = [box.moved(-area.x, -area.y) for box in _changeable(draft)]
        files[_SCENERY] = to_png(make_scenery(frames, personal))
    files[MAIN] = to_toml(spec).encode()
    return make_profile(draft.profile_name, files, draft.profile_name)


def _floating(draft: ProfileDraft) -> Profile:
    area = draft.table_area()

    def group(boxes: Mapping[Any, MarkedBox]) -> dict[Any, FieldSpec]:
        return {name: _placed(name, marked, area) for name, marked in boxes.items()}

    centre, seats = group(draft.centre), {name: group(b) for name, b in _seats(draft).items()}
    with_derived(centre, seats.values())
    layout = floating_layout(draft, _CENTRE, [FixedAnchor((0, 0), [name]) for name in seats])
    files = {MAIN: to_toml(_spec(draft, layout, centre, seats)).encode()}
    return make_profile(draft.profile_name, files, draft.profile_name)


def _seats(draft: ProfileDraft) -> dict[str, SeatBoxes]:
    numbered = draft.numbered_seats()
    return {f"seat{n}": numbered.get(n, {}) for n in range(1, max(2, len(numbered)) + 1)}


def _spec(
    draft: ProfileDraft,
    layout: Layout,
    centre: dict[Any, FieldSpec],
    seats: dict[str, dict[Any, FieldSpec]],
) -> ProfileSpec:
    return ProfileSpec(
        format=FORMAT,
        site=draft.site.strip() or draft.profile_name,
        layout=layout,
        table_fields={"centre": centre},
        seat_fields=seats,
        words=draft.words,
        own_seat=draft.own_seat,
        rules=draft.rules,
        display=draft.display,
    )


def _placed(name: str, marked: MarkedBox, area: Box) -> FieldSpec:
    box, kept = marked.box.moved(-area.x, -area.y), marked.kept
    if kept is None or (kept.sheet and kept.box[2:] != box[2:] and name != "own_cards"):
        return FieldSpec(box, USUAL_KINDS[field_of(name).role])
    shift = box.x - kept.box.x, box.y - kept.box.y
    marks = tuple(replace(mark, box=mark.box and mark.box.moved(*shift)) for mark in kept.marks)
    return replace(kept, box=box, marks=marks, also=tuple(b.moved(*shift) for b in kept.also))


def _inherit(spec: ProfileSpec, base: Profile, files: dict[str, bytes]) -> ProfileSpec:
    """Keep the sheets that fields still use, and the notes."""
    groups: list[dict[Any, FieldSpec]] = [*spec.table_fields.values(), *spec.seat_fields.values()]
    used = {field.sheet for group in groups for field in group.values()}
    fonts = {name: file for name, file in base.spec.fonts.items() if name in used}
    sprites = {name: sheets for name, sheets in base.spec.sprites.items() if name in used}
    wanted = [*fonts.values(), *(base.font(name).image for name in fonts)]
    wanted += [sheet.image for sheets in sprites.values() for sheet in sheets]
    wanted += [file for file in base.files if file.lower().endswith((".md", ".txt"))]
    files.update({file: base.files[file] for file in wanted if file in base.files})
    sprites |= spec.sprites
    signs, other_fonts = base.spec.signs, base.spec.other_fonts
    return replace(spec, fonts=fonts, sprites=sprites, signs=signs, other_fonts=other_fonts)


def _changeable(draft: ProfileDraft) -> Iterator[Box]:
    """What may differ another day, though it did not in these frames: avatars, chips and cards."""
    for seat in draft.seats:
        line = min(marked.box.height for marked in seat.values())
        if plate := plate_of(seat):
            yield Box.around(plate).grown(2 * line)
    for marked in draft.all_marked():
        yield marked.box.grown(min(marked.box.height, marked.box.width))
    for card in (draft.centre[name].box for name in BOARD if name in draft.centre):
        yield Box(card.x, card.y, 3 * card.width, 2 * card.height)


def _strip(pictures: list[Pixels]) -> Pixels:
    """Side by side in equal cells, each with a clear margin."""
    height, width = np.max([picture.shape[:2] for picture in pictures], axis=0)
    return np.hstack(
        [np.pad(p, ((0, height - len(p)), (0, width - p.shape[1]), (0, 0))) for p in pictures]
    )
