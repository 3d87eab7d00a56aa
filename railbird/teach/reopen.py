"""From a profile back to a draft, laid over the recordings, so that it can be edited."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from glyphs.discover.profiles import appearance_of, floating_reader
from glyphs.errors import RailbirdError
from glyphs.image.geometry import Box, Pixels, Point, bounds
from glyphs.image.png import to_png
from glyphs.locate.pose import Pose
from glyphs.locate.tables import find_tables
from glyphs.match.examples import cells
from glyphs.profile.layout import FixedLayout, FloatingLayout
from glyphs.profile.spec import Profile, is_shipped
from railbird.teach.draft import MarkedBox, NamedPicture, ProfileDraft
from railbird.teach.examples import back_colours
from railbird.teach.floating import borne_out, draft_of, pose_in, scene_of, tables_in
from railbird.teach.recordings import spread

_FRAMES_SEARCHED, _FRAMES_READ = 5, 24
_SAME_SHAPE = 0.1

_Overlay = tuple[Box, float, Sequence[Point]]
"""The table's area once the frames are zoomed to the profile's size, that zoom, and the anchors."""


def reopen(profile: Profile, stills: Sequence[Pixels]) -> ProfileDraft:
    spec = profile.spec
    if isinstance(spec.layout, FloatingLayout):
        return _reopen_floating(profile, spec.layout.size, stills)
    found = _find(profile, stills)
    area, zoom, anchors = found or _guess(profile, bounds(stills[0]))
    fields = profile.fields
    examples = [
        NamedPicture(kind, value, to_png(picture))
        for name, kind in sorted({(f.examples, f.kind) for f in fields.values() if f.examples})
        for sheet in spec.sprites[name]
        for value, picture in cells(sheet, profile.image(sheet.image, "RGBA"))
    ]
    colours = {mark.colour for field in fields.values() for mark in field.marks}
    for example in examples:
        example.by_colour = all(mark.colour in colours for mark in back_colours([example]))
    derived = {mark.colour for mark in back_colours(examples)}  # building makes these again
    groups: list[dict[Any, MarkedBox]] = [{} for _ in anchors]
    for place, field in fields.items():
        anchor = place.seat
        x, y = anchors[anchor][0] + area.x, anchors[anchor][1] + area.y
        kept = replace(field, marks=tuple(m for m in field.marks if m.colour not in derived))
        groups[anchor][place.part] = MarkedBox(field.box.moved(x, y), kept, not found)
        for mark in field.marks:
            if mark.box and mark.colour in derived:
                groups[anchor]["backs"] = MarkedBox(mark.box.moved(x, y))
    return ProfileDraft(
        name=f"my-{profile.name}" if is_shipped(profile.reference) else profile.name,
        site=spec.site,
        area=area,
        zoom=zoom,
        is_proposed=True,
        centre=groups[0],
        seats=groups[1:],
        examples=examples,
        words=spec.words,
        own_seat=spec.own_seat,
        rules=spec.rules,
        display=spec.display,
    )


def _reopen_floating(
    profile: Profile, size: tuple[int, int], stills: Sequence[Pixels]
) -> ProfileDraft:
    """A box is sure if something is read in it."""
    if not (pose := pose_in(profile, tables_in(stills))):
        frame = bounds(stills[0])
        return draft_of(profile, Pose(0, 0, frame.width / size[0], frame.height / size[1]), ())
    reader, line = floating_reader(profile), appearance_of(profile).line
    scenes = (scene_of(pose.resample(still, size), line) for still in spread(stills, _FRAMES_READ))
    values = ((f, reading.value) for scene in scenes for f, reading in reader.read(scene).items())
    return draft_of(profile, pose, borne_out(values))


def _find(profile: Profile, stills: Sequence[Pixels]) -> _Overlay | None:
    for still in spread(stills, _FRAMES_SEARCHED):
        for placement, _ in find_tables(still, [profile]):
            zoom = 1 / placement.scale
            x, y = round(placement.box.x * zoom), round(placement.box.y * zoom)
            return Box(x, y, *placement.size), zoom, placement.anchors
    return None


def _guess(profile: Profile, frame: Box) -> _Overlay:
    """For a client that has changed too much to be found, which is when editing is most needed."""
    layout = profile.spec.layout
    if not isinstance(layout, FixedLayout):
        raise RailbirdError(f"no table of {profile.name} is in view; leave out --profile")
    across, down = layout.size[0] / frame.width, layout.size[1] / frame.height
    fills = abs(across / down - 1) < _SAME_SHAPE
    return Box(0, 0, *layout.size), max(across, down, 0 if fills else 1), layout.anchors
