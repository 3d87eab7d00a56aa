"""A table's picture for a page, and where its fields lie."""

from collections.abc import Iterable

from msgspec import Struct

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box
from pipeline.corrections.evidence import pictures
from pipeline.messages import Frame, Keyframe
from pipeline.reading.frame_reader import Canvas
from pipeline.tiles import CorruptFrameError


class FieldBoxes(Struct):
    width: int
    height: int
    boxes: dict[str, Box]
    """Empty if the profile is not to be had."""


def boxes_of(key: Keyframe) -> FieldBoxes:
    try:
        return FieldBoxes(key.width, key.height, Canvas(key, 0).boxes)
    except (ProfileError, CorruptFrameError):
        return FieldBoxes(key.width, key.height, {})


def canvas_at(frames: Iterable[Frame], seq: int) -> Canvas | None:
    return next((canvas for frame, canvas in pictures(frames) if frame.seq == seq), None)
