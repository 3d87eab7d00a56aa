"""A glyph sheet, cut into glyphs and prepared for matching."""

from bisect import insort
from collections import defaultdict
from copy import copy
from functools import cache, cached_property
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from glyphs.errors import ProfileError
from glyphs.image.filters import blur
from glyphs.image.geometry import Floats, Pixels
from glyphs.profile.fields import FontSpec

SOLID = 0.5
"""Coverage from which a pixel counts as ink when shapes are looked up exactly."""

RARE_GLYPH_COST = 0.02
"""Squared error that settles ties such as "IJ" against "Ĳ"."""

# A pixel near the threshold may fall either way on a grainy background.
_THRESHOLDS = (SOLID, *(SOLID + step * side for step in (0.015, 0.03, 0.05) for side in (-1, 1)))
_HOMOGLYPHS = 0.3  # squared difference


class Glyph(NamedTuple):
    text: str
    image: Floats
    """Cut to the columns that hold ink."""
    pen: float
    """Where the pen stood, from the image's left edge."""
    advance: float

    @property
    def is_ligature(self) -> bool:
        return len(normalize("NFKC", self.text)) > 1


class Font:
    def __init__(self, spec: FontSpec, sheet: Pixels) -> None:
        self.space = spec.space
        self.height = spec.cell[1]
        self.phases = sheet.shape[0] // self.height
        self._prepare(_cut(spec, sheet))
        self._sharp = np.pad(self.columns, ((0, 0), (1, 1), (0, 0)))
        self.blurred, self._distances_from = cache(self._blur), cache(self._measure_distances)

    def homoglyphs(self, glyph: int) -> np.ndarray:
        """For every glyph, whether its character is this one's, or is drawn nearly alike."""
        return self._distances_from(glyph) < _HOMOGLYPHS

    def has_double(self, character: str) -> bool:
        """Whether another character, and no rarer one, is drawn exactly like this one."""
        if not len(own := np.flatnonzero(self.texts == character)):
            return False
        is_rival = (self.texts != character) & (self.is_rare <= self.is_rare[own[0]])
        return bool((self._distances_from(int(own[0]))[is_rival] < RARE_GLYPH_COST).any())

    def _measure_distances(self, glyph: int) -> Floats:
        """For every glyph, the least squared difference between its character and this glyph."""
        shifted = [np.roll(self._sharp[glyph], shift, axis=0) for shift in (-1, 0, 1)]
        distances = [np.square(self._sharp - image).sum(axis=(1, 2)) for image in shifted]
        nearest = np.reshape(distances, (len(shifted), -1, self.phases)).min(axis=(0, 2))
        return np.asarray(nearest.repeat(self.phases))

    def _blur(self, softness: float) -> Self:
        """Glyphs keep their indices, and gain a column on each side."""
        soft = blur(self._sharp.reshape(-1, self.height), softness).reshape(self._sharp.shape)
        glyphs = [
            glyph._replace(image=image[: glyph.image.shape[1] + 2].T, pen=glyph.pen + 1)
            for glyph, image in zip(self.glyphs, soft, strict=True)
        ]
        font = copy(self)
        font._prepare(glyphs)
        return font

    def with_rows_mixed(self, mixture: Floats) -> Self:
        """For weighing glyphs only: `columns` times the matrix, while `glyphs` stay as they are."""
        font = copy(self)
        font._set_columns(self.columns @ mixture)
        return font

    @cached_property
    def shapes(self) -> dict[bytes, list[tuple[int, int]]]:
        """From a thresholded shape to (glyph, its first solid column)."""
        shapes: dict[bytes, list[tuple[int, int]]] = defaultdict(list)
        is_single = np.array([not glyph.is_ligature for glyph in self.glyphs])
        for threshold in _THRESHOLDS:
            solid = self.columns >= threshold
            used = np.asarray(solid.any(axis=2))
            starts, stops = used.argmax(axis=1), self.width - used[:, ::-1].argmax(axis=1)
            for index in np.flatnonzero(used.any(axis=1) & is_single).tolist():
                owners = shapes[solid[index, starts[index] : stops[index]].tobytes()]
                if (owner := (index, int(starts[index]))) not in owners:
                    insort(owners, owner)
        return shapes

    def _prepare(self, glyphs: list[Glyph]) -> None:
        self.glyphs = glyphs
        self.width = max(glyph.image.shape[1] for glyph in glyphs)
        self.texts = np.array([glyph.text for glyph in glyphs])
        self.pens = np.array([glyph.pen for glyph in glyphs])
        self.advances = np.array([glyph.advance for glyph in glyphs])
        self.is_rare = np.array([not glyph.text.isascii() for glyph in glyphs])

        # Column by column and padded to one width, so that a window of a line is one flat row.
        columns = np.zeros((len(glyphs), self.width, self.height), np.float32)
        for padded, glyph in zip(columns, glyphs, strict=True):
            padded[: glyph.image.shape[1]] = glyph.image.T
        self._set_columns(columns)
        self.typical_energy = float(np.median(self.energies))

    def _set_columns(self, columns: Floats) -> None:
        self.columns, self.transparency = columns, 1 - columns
        self.column_energy = np.square(columns).sum(axis=2)
        self.energies = self.column_energy.sum(axis=1)
        self.costs = self.energies + np.float32(RARE_GLYPH_COST) * self.is_rare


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
