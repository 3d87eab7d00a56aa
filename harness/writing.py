"""Text as clients draw it, by Pillow, which knows nothing of how it is read."""

from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

_FINE = 4


@cache
def _font(file, size):
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


class Pen(NamedTuple):
    font: str | None = None
    """A file that Pillow can find; by default its own font, which every machine has."""
    size: float = 14
    ink: tuple = (240, 240, 240)
    paper: tuple = (30, 34, 44)
    fine: bool = False
    """Whether letters stand at fractions of a pixel."""
    tracking: float = 0
    noise: float = 0

    def write(self, text, rng, dimmed=False):
        """A crop with the text in its centre."""
        scale = _FINE if self.fine else 1
        width, height = round(self.size * 13), round(self.size * 1.75)
        size = self.size * scale
        font = _font(self.font, size)
        mask = Image.new("L", (width * scale, height * scale))
        draw, baseline = ImageDraw.Draw(mask), round(self.size * 1.2) * scale
        left = (mask.width - font.getlength(text) - len(text) * self.tracking * scale) // 2
        for at, part in enumerate(text if self.tracking else [text]):
            x = left + round(font.getlength(text[:at]) + at * self.tracking * scale)
            draw.text((x, baseline), part, 255, font, anchor="ls")
        cover = np.asarray(mask.reduce(scale))[..., None] / 255 * (0.45 if dimmed else 1)
        crop = cover * self.ink + (1 - cover) * self.paper + rng.normal(0, self.noise, cover.shape)
        return crop.round().clip(0, 255).astype(np.uint8)
