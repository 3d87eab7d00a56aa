"""Scenery: what a table always shows, as a picture that is transparent where things vary."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from PIL import Image, ImageDraw, ImageFilter

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.profile.layout import FixedLayout
from glyphs.profile.section import Colour, Coordinate, Positive, Section
from glyphs.profile.spec import Profile

_FIELD_MARGIN = 2
_STEADY = 24  # levels by which a pixel may vary from frame to frame, as video noise does
_FRINGE = 5  # pixels across; what lies beside something that varies is not trusted either


class Shape(Section, frozen=True):
    shape: Literal["rectangle", "ellipse"]
    box: tuple[Coordinate, Coordinate, Positive, Positive]
    colour: Colour | None = None
    """Without one, the shape erases."""
    radius: Annotated[int, Meta(ge=0, le=10_000)] = 0
    outline: Positive | None = None
    """Draws only a line of this width, inside the box."""
    blur: Annotated[int, Meta(ge=0, le=100)] = 0
    """How soft its edge is: the deviation of a Gaussian blur, in pixels."""


class Drawing(Section, frozen=True):
    format: int
    shapes: Annotated[list[Shape], Meta(min_length=1, max_length=500)]


def load_scenery(profile: Profile, layout: FixedLayout) -> Pixels:
    """Red, green, blue and alpha, with every field erased."""
    if layout.scenery.endswith(".toml"):
        scenery = _draw(profile.toml(layout.scenery, Drawing), layout.size)
    else:
        scenery = profile.image(layout.scenery, "RGBA").copy()
    if (size := bounds(scenery)[2:]) != layout.size:
        raise ProfileError(
            f"`layout.scenery` ({layout.scenery}) is {size[0]}x{size[1]} pixels, "
            f"but `layout.size` is {layout.size[0]}x{layout.size[1]}"
        )
    for field, spec in profile.fields.items():
        scenery[spec.box.moved(*layout.anchors[field.seat]).grown(_FIELD_MARGIN).slices] = 0
    return scenery


def make_scenery(frames: Sequence[Pixels], leave_out: Iterable[Box] = ()) -> Pixels:
    """Scenery from one picture of a table or several: whatever they share, outside the boxes."""
    stack = np.array(frames)
    varies = Image.fromarray(np.ptp(stack, axis=0).max(axis=2) > _STEADY).convert("L")
    unknown = np.asarray(varies.filter(ImageFilter.MaxFilter(_FRINGE))) > 0
    for box in leave_out:
        unknown[box.slices] = True
    scenery = np.full((*unknown.shape, 4), 255, np.uint8)
    scenery[..., :3] = np.median(stack, axis=0)
    scenery[unknown] = 0
    return scenery


def _draw(drawing: Drawing, size: tuple[int, int]) -> Pixels:
    image = Image.new("RGBa", size)
    for shape in drawing.shapes:
        area = Box(*shape.box).grown(3 * shape.blur).clipped(Box(0, 0, *size))
        if area.width and area.height:
            colour = (*shape.colour, 255) if shape.colour else (0, 0, 0, 0)
            image.paste(colour, area.corners, _stencil(shape, area))
    return np.array(image.convert("RGBA"))


def _stencil(shape: Shape, area: Box) -> Image.Image:
    fine = 1 if shape.blur else 2  # drawn too large, for smooth edges
    stencil = Image.new("L", (area.width * fine, area.height * fine))
    left, top, right, bottom = (fine * n for n in Box(*shape.box).moved(-area.x, -area.y).corners)
    corners = left, top, right - 1, bottom - 1
    fill, line, width = (None, 255, shape.outline * fine) if shape.outline else (255, None, 0)
    if shape.shape == "ellipse":
        ImageDraw.Draw(stencil).ellipse(corners, fill, line, width)
    else:
        ImageDraw.Draw(stencil).rounded_rectangle(corners, shape.radius * fine, fill, line, width)
    return stencil.filter(ImageFilter.GaussianBlur(shape.blur)) if shape.blur else stencil.reduce(2)
