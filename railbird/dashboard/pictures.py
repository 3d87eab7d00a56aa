"""A table's picture for a page, and where its fields lie."""

from collections.abc import Iterable

from msgspec import Struct

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box
from pipeline.messages import Frame, Keyframe
from pipeline.reading.canvas import Canvas, pictures
from pipeline.tiles import CorruptFrameError
from railbird.dashboard.backend import Backend


class FieldBoxes(Struct):
    width: int
    height: int
    boxes: dict[str, Box]
    """Empty if the profile is not to be had."""


def boxes_of(backend: Backend, key: Keyframe) -> FieldBoxes:
    try:
        boxes = Canvas(key, 0).boxes(backend.profile(key.table.profile))
    except (ProfileError, CorruptFrameError):
        boxes = {}
    return FieldBoxes(key.width, key.height, {str(field): box for field, box in boxes.items()})


def canvas_at(frames: Iterable[Frame], seq: int) -> Canvas | None:
    return next((canvas for frame, canvas in pictures(frames) if frame.seq == seq), None)
