"""Pictures as bytes."""

import io

import numpy as np
from PIL import Image

from glyphs.errors import RailbirdError
from glyphs.image.geometry import MAX_SIDE, Pixels


def to_png(picture: Pixels, effort: int = 6) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=effort)
    return buffer.getvalue()


def from_png(data: bytes) -> Pixels:
    """The picture of a field, with alpha."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if max(image.size) > MAX_SIDE:
                raise RailbirdError(f"a named picture is more than {MAX_SIDE} pixels wide or high")
            return np.asarray(image.convert("RGBA"))
    except (OSError, Image.DecompressionBombError) as error:
        raise RailbirdError("a named picture is not a sound PNG image") from error
