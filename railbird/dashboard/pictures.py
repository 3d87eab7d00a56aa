"""A table's picture for a page, and where its fields lie."""

import io
from collections.abc import Iterable

from fastapi import Response
from msgspec import Struct
from PIL import Image

from glyphs.errors import ProfileError, RailbirdError
from glyphs.geometry import Box
from pipeline.evidence import pictures
from pipeline.ocr import Canvas
from pipeline.streams.messages import Frame, Keyframe
from pipeline.streams.tiles import CorruptFrameError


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
    Image.fromarray(canvas.picture).save(png := io.BytesIO(), "PNG", compress_level=1)
    return Response(png.getvalue(), media_type="image/png")
