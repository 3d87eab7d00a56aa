"""A table's picture for a page, and where its fields lie."""

from collections.abc import Iterable

from fastapi import Response
from msgspec import Struct

from glyphs.errors import ProfileError, RailbirdError
from glyphs.image.geometry import Box
from glyphs.image.png import to_png
from pipeline.corrections.evidence import pictures
from pipeline.messages import Frame, Keyframe
from pipeline.reading.frame_reader import Canvas
from pipeline.tiles import CorruptFrameError


class Fields(Struct):
    width: int
    height: int
    boxes: dict[str, Box]
    """Empty if the profile is not to be had."""


def fields_of(key: Keyframe) -> Fields:
    try:
        return Fields(key.width, key.height, Canvas(key, 0).boxes)
    except (ProfileError, CorruptFrameError):
        return Fields(key.width, key.height, {})


def canvas_at(frames: Iterable[Frame], seq: int) -> Canvas | None:
    return next((canvas for frame, canvas in pictures(frames) if frame.seq == seq), None)


def as_image(canvas: Canvas | None) -> Response:
    if canvas is None:
        raise RailbirdError("there is no picture of that frame")
    return Response(to_png(canvas.picture, effort=1), media_type="image/png")
