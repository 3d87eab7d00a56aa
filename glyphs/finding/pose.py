"""The mapping from a drawing's coordinates to a screen's, and resampling by it."""

from math import ceil, floor
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from glyphs.geometry import Box, Pixels, bounds

_ROUNDING = 0.1  # pixels; a table that juts less far into a row does not claim it


class Pose(NamedTuple):
    """Where the drawing's origin lies, and its scale each way. Pixels have whole-numbered edges."""

    x: float
    y: float
    across: float = 1.0
    down: float = 1.0

    @property
    def scale(self) -> float:
        return (self.across + self.down) / 2

    @property
    def is_exact(self) -> bool:
        """Whether each pixel of the drawing is one pixel of the screen."""
        return self == (round(self.x), round(self.y), 1, 1)

    def at(self, x: float, y: float) -> Self:
        """The pose of a drawing whose origin is at this point of the present one."""
        return self._replace(x=self.x + x * self.across, y=self.y + y * self.down)

    def unscaled(self, x: float, y: float) -> "Pose":
        """The exact pose that leaves this point of the drawing nearest to where it is."""
        held = self.at(x, y)
        return Pose(round(held.x - x), round(held.y - y))

    def cover(self, size: tuple[int, int]) -> Box:
        """The screen's pixels under a drawing of this size."""
        end = self.at(*size)
        left, top = floor(self.x + _ROUNDING), floor(self.y + _ROUNDING)
        return Box(left, top, ceil(end.x - _ROUNDING) - left, ceil(end.y - _ROUNDING) - top)

    def within(self, screen: Box) -> Box:
        """The drawing's pixels that lie on the screen."""
        left, right = ((x - self.x) / self.across for x in (screen.x, screen.right))
        top, bottom = ((y - self.y) / self.down for y in (screen.y, screen.bottom))
        return Box(ceil(left), ceil(top), floor(right) - ceil(left), floor(bottom) - ceil(top))

    def resample(self, screen: Pixels, size: tuple[int, int]) -> Pixels:
        """The drawing at its own size, from three channels or four; black beyond the screen."""
        box = self.cover(size)
        part = _crop(screen, box)
        if self.is_exact:
            return part
        start = self._replace(x=self.x - box.x, y=self.y - box.y)
        end = start.at(*size)
        area = max(0, start.x), max(0, start.y), min(box.width, end.x), min(box.height, end.y)
        mode = "RGBX"[: part.shape[2]]
        image = Image.frombuffer(mode, box[2:], np.ascontiguousarray(part), "raw", mode, 0, 1)
        return np.asarray(image.resize(size, Image.Resampling.LANCZOS, area))


def _crop(screen: Pixels, box: Box) -> Pixels:
    shown = screen[box.slices]
    if bounds(screen).contains(box):
        return shown
    part = np.zeros((box.height, box.width, screen.shape[2]), np.uint8)
    part[Box(max(0, -box.x), max(0, -box.y), *bounds(shown)[2:]).slices] = shown
    return part
