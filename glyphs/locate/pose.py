"""The mapping from a drawing's coordinates to a screen's, and resampling by it."""

from math import ceil, floor
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from glyphs.image.geometry import Box, Pixels, Points, bounds

_ROUNDING = 0.1  # pixels; a table that juts less far into a row does not claim it
_REPEATED = 0.05  # of the columns, at the least
_BLOCKY = 0.45


class Pose(NamedTuple):
    """Where the drawing's origin lies, and its scale each way. Pixels have whole-numbered edges."""

    x: float
    y: float
    across: float = 1.0
    down: float = 1.0
    is_blocky: bool = False
    """Whether the drawing was enlarged by repeating pixels, which picking pixels undoes."""

    @property
    def scale(self) -> float:
        return (self.across + self.down) / 2

    @property
    def is_exact(self) -> bool:
        """Whether each pixel of the drawing is one pixel of the screen."""
        return self[:4] == (round(self.x), round(self.y), 1, 1)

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

    def cover_part(self, part: Box) -> Box:
        return self.at(part.x, part.y).cover(part[2:])

    def within(self, screen: Box) -> Box:
        """The drawing's pixels that lie on the screen."""
        left, right = ((x - self.x) / self.across for x in (screen.x, screen.right))
        top, bottom = ((y - self.y) / self.down for y in (screen.y, screen.bottom))
        return Box(ceil(left), ceil(top), floor(right) - ceil(left), floor(bottom) - ceil(top))

    def pick(self, screen: Pixels, points: Points) -> Pixels:
        """The screen's pixels nearest to some of the drawing's."""
        rows = np.clip(self.y + (points[0] + 0.5) * self.down, 0, screen.shape[0] - 1)
        columns = np.clip(self.x + (points[1] + 0.5) * self.across, 0, screen.shape[1] - 1)
        return np.asarray(screen[rows.astype(int), columns.astype(int)])

    def resample(self, screen: Pixels, size: tuple[int, int]) -> Pixels:
        """The drawing at its own size, from three channels or four; black beyond the screen."""
        box = self.cover(size)
        part = crop(screen, box)
        if self.is_exact:
            return part
        within = self._replace(x=self.x - box.x, y=self.y - box.y)
        return within.resample_part(as_image(part), Box(0, 0, *size))

    def resample_part(self, image: Image.Image, part: Box) -> Pixels:
        """One box of the drawing, from an image that holds all of it."""
        start, end = self.at(part.x, part.y), self.at(part.right, part.bottom)
        area = max(0, start.x), max(0, start.y), min(image.width, end.x), min(image.height, end.y)
        method = Image.Resampling.NEAREST if self.is_blocky else Image.Resampling.LANCZOS
        return np.asarray(image.resize(part[2:], method, area))

    def with_texture(self, grey: Pixels, size: tuple[int, int]) -> Self:
        """Blocky, if the screen changes much less within the drawing's pixels than between them."""
        box = self.cover(size).clipped(bounds(grey))
        steps = np.abs(np.diff(grey[box.slices][::4].astype(np.int16), axis=1)).mean(axis=0)
        owners = np.floor((np.arange(box.x, box.right) + 0.5 - self.x) / self.across)
        within = owners[1:] == owners[:-1]
        if within.mean() < _REPEATED or within.all():
            return self
        return self._replace(is_blocky=bool(steps[within].mean() < _BLOCKY * steps[~within].mean()))


def as_image(pixels: Pixels) -> Image.Image:
    """For resampling, which treats every channel alike."""
    mode = "RGBX"[: pixels.shape[2]]
    return Image.frombuffer(
        mode, bounds(pixels)[2:], np.ascontiguousarray(pixels), "raw", mode, 0, 1
    )


def crop(screen: Pixels, box: Box) -> Pixels:
    """Black where the box leaves the screen."""
    shown = screen[box.slices]
    if bounds(screen).contains(box):
        return shown
    part = np.zeros((box.height, box.width, screen.shape[2]), np.uint8)
    part[Box(max(0, -box.x), max(0, -box.y), *bounds(shown)[2:]).slices] = shown
    return part
