"""A glyph sheet, cut into glyphs and prepared for matching."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from glyphs.errors import ProfileError
from glyphs.fields import FontSpec
from glyphs.geometry import Floats, Pixels

SOLID = 0.5
"""Coverage from which a pixel counts as ink when shapes are looked up exactly."""

# A pixel near the threshold may fall either way on a grainy background.
_THRESHOLDS = (SOLID, SOLID - 0.015, SOLID + 0.015, SOLID - 0.03, SOLID + 0.03)


class Glyph(NamedTuple):
    text: str
    image: Floats
    """Cut to the columns that hold ink."""
    pen: float
    """Where the pen stood, from the image's left edge."""
    advance: float


class Font:
    def __init__(self, spec: FontSpec, sheet: Pixels) -> None:
        self.space = spec.space
        self.height = spec.cell[1]
        self.glyphs = _cut(spec, sheet)
        self.width = max(glyph.image.shape[1] for glyph in self.glyphs)
        self.pens = np.array([glyph.pen for glyph in self.glyphs])
        self.advances = np.array([glyph.advance for glyph in self.glyphs])

        # Column by column and padded to one width, so that a window of a line is one flat row.
        self.columns = np.zeros((len(self.glyphs), self.width, self.height), np.float32)
        for padded, glyph in zip(self.columns, self.glyphs, strict=True):
            padded[: glyph.image.shape[1]] = glyph.image.T
        self.column_energy = np.square(self.columns).sum(axis=2)
        self.typical_energy = float(np.median(self.column_energy.sum(axis=1)))
        self.is_rare = np.array([not glyph.text.isascii() for glyph in self.glyphs])

        self.shapes: dict[bytes, list[tuple[int, int]]] = defaultdict(list)
        """From a thresholded shape to (glyph, its first solid column)."""
        for index, glyph in enumerate(self.glyphs):
            for threshold in _THRESHOLDS:
                solid = threshold <= glyph.image.T
                if len(used := np.flatnonzero(solid.any(axis=1))):
                    owners = self.shapes[solid[used[0] : used[-1] + 1].tobytes()]
                    if (owner := (index, int(used[0]))) not in owners:
                        owners.append(owner)


def _cut(spec: FontSpec, sheet: Pixels) -> list[Glyph]:
    width, height = spec.cell
    phases, spare_rows = divmod(sheet.shape[0], height)
    if spare_rows or sheet.shape[1] != width * len(spec.characters):
        raise ProfileError(
            f"{spec.image} is not rows of {len(spec.characters)} cells of {width}x{height} pixels"
        )
    if len(spec.advances) != len(spec.characters):
        raise ProfileError(f"{spec.image}: `advances` needs one number for each of `characters`")
    cells = (sheet / 255).astype(np.float32).reshape(phases, height, -1, width)
    glyphs = []
    for place, (text, advance) in enumerate(zip(spec.characters, spec.advances, strict=True)):
        for phase in range(phases):
            cell = cells[phase, :, place]
            used = np.flatnonzero(cell.any(axis=0))
            if not len(used):
                raise ProfileError(f"{spec.image}: the cell of {text!r} is empty")
            pen = spec.pen + phase / phases - int(used[0])
            glyphs.append(Glyph(text, cell[:, used[0] : used[-1] + 1], pen, advance))
    return glyphs
