"""The two things that a theme is made of, shapes and text, and their pictures at any scale."""

from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from railbird.practice.drawing.lettering import Lettering

Colour = tuple[int, int, int]
Point = tuple[float, float]

_OVERSAMPLING = 4
_SMALLEST_TEXT = 6


class Patch(NamedTuple):
    """Placed by its centre."""

    width: float
    height: float
    fill: Colour
    radius: float | None = None
    """Of a rectangle's corners. Without one the shape is an ellipse."""
    corners: tuple[Point, ...] = ()
    """Of a polygon, in shares of the width and height."""
    rim: Colour | None = None
    """The fill shades into this colour towards the edge."""
    grain: int = 0


class Text(NamedTuple):
    """Placed by a point on its baseline."""

    text: str
    size: float
    colour: Colour
    align: float = 0.5
    """The share of its width that lies left of that point."""
    room: float = 1000
    overflow: Literal["shrink", "cut"] = "shrink"


class Figure(NamedTuple):
    """A shape or a text at a place."""

    content: Patch | Text
    x: float
    y: float


class Sprite(NamedTuple):
    image: Image.Image
    left: int
    top: int


def sprite(figure: Patch | Text, scale: float, lettering: Lettering) -> Sprite:
    if isinstance(figure, Text):
        return _write(figure, scale, lettering)
    size = max(1, round(figure.width * scale)), max(1, round(figure.height * scale))
    image = _fill(figure, size)
    image.putalpha(_outline(figure, size, scale))
    return Sprite(image, -(size[0] // 2), -(size[1] // 2))


def _write(text: Text, scale: float, lettering: Lettering) -> Sprite:
    words, size, room = text.text, text.size * scale, text.room * scale
    if text.overflow == "cut":
        words = lettering.cut(words, size, room)
    while (width := lettering.width(words, size)) > room and size > _SMALLEST_TEXT:
        size -= 1
    mask, origin = lettering.draw(words, size)
    inked = mask.getbbox() or (0, 0, 1, 1)
    image = Image.new("RGB", mask.size, text.colour)
    image.putalpha(mask)
    return Sprite(image.crop(inked), inked[0] - origin - int(width * text.align), inked[1] - origin)


def _outline(shape: Patch, size: tuple[int, int], scale: float) -> Image.Image:
    width, height = size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING
    mask = Image.new("L", (width, height))
    draw, box = ImageDraw.Draw(mask), (0, 0, width - 1, height - 1)
    if shape.corners:
        draw.polygon([(x * width, y * height) for x, y in shape.corners], 255)
    elif shape.radius is None:
        draw.ellipse(box, 255)
    else:
        draw.rounded_rectangle(box, shape.radius * scale * _OVERSAMPLING, 255)
    return mask.reduce(_OVERSAMPLING)


def _fill(shape: Patch, size: tuple[int, int]) -> Image.Image:
    if shape.rim is None:
        return Image.new("RGB", size, shape.fill)
    across, down = (np.linspace(-1, 1, side, dtype=np.float32) ** 2 for side in size)
    outwards = np.minimum(across + down[:, None], 1)[..., None]
    pixels = shape.fill + outwards * np.subtract(shape.rim, shape.fill)
    pixels += np.random.default_rng(0).integers(-shape.grain, shape.grain + 1, outwards.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
