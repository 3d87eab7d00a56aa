"""Pictures that a person has named, looked for in a field before anything else reads it.

A handful of examples cannot stand for a whole deck or font, so the nearest one does not win. One
counts only if no spot of it differs from the field, and all else is left to the field's own kind.
"""

import re
from collections.abc import Callable, Sequence
from typing import get_args

import numpy as np

from glyphs.errors import ProfileError
from glyphs.image.filters import blur
from glyphs.image.geometry import Box, Pixels
from glyphs.image.opencv import cv2
from glyphs.match.sprites import split_sheet
from glyphs.profile.fields import SpriteSpec
from glyphs.values.field_values import Kind, Label
from glyphs.values.readings import Reading

TRIM = 2
"""Pixels cut from each side of a whole crop, so that it is found in a box that is a little off."""
EXACT, ALIKE = 22.0, 40.0
"""Levels by which the worst spot may differ: for figures and faces, and for all else."""

_SLACK = 4 * TRIM
_OPAQUE = 128
_NEARLY = 1.8
_FIGURE = r"[0-9]{1,15}(\.[0-9]{1,4})?"
_CARD = "[2-9TJQKA][cdhs]|back"
_MARK = "|".join(["button", "small_blind", "big_blind", "solid", "faded", *get_args(Label)])
_VALUES: dict[Kind, str] = {
    "amount": f"{_FIGURE}(~{_FIGURE})?( BB)?",
    "number": "[0-9]{1,30}",
    "card": _CARD,
    "word": "|".join(get_args(Label)),
    "mark": f"{_MARK}|back",
    "picture": f"{_MARK}|{_CARD}",
}


class Example:
    """An opaque picture stands for a whole box; one with clear parts may lie anywhere in it."""

    def __init__(self, rgba: Pixels) -> None:
        self._mask = (rgba[..., 3] >= _OPAQUE).view(np.uint8)
        self._pixels = rgba[..., :3].copy()
        self._is_whole = bool(self._mask.all())
        self.area = int(self._mask.sum())

    def distance(self, crop: Pixels) -> float:
        """The difference at the worst spot, where the example fits best."""
        height, width = self._mask.shape
        spare = crop.shape[0] - height, crop.shape[1] - width
        if min(spare) < 0 or (self._is_whole and max(spare) > _SLACK):
            return np.inf
        errors = cv2.matchTemplate(crop, self._pixels, cv2.TM_SQDIFF, mask=self._mask)
        x, y = cv2.minMaxLoc(errors)[2]
        there = crop[y : y + height, x : x + width].astype(np.float32)
        return worst_spot((there - self._pixels) * self._mask[..., None])


class Examples:
    def __init__(self, sheets: Sequence[tuple[SpriteSpec, Pixels]], kind: Kind) -> None:
        self._named: list[tuple[str, Example, float]] = []
        self._are_labels = kind == "word"
        for spec, sheet in sheets:
            for value, picture in cells(spec, sheet):
                if not is_value(value, kind):
                    raise ProfileError(f"{spec.image}: `values` has {value!r}, which is no {kind}")
                is_coarse = kind in ("word", "mark") or value == "back"
                self._named.append((value, Example(picture), ALIKE if is_coarse else EXACT))

    def read(self, crop: Pixels, otherwise: Callable[[], Reading]) -> Reading:
        distances = [(v, e.area, e.distance(crop) / limit) for v, e, limit in self._named]
        if found := [(v, area, distance) for v, area, distance in distances if distance <= 1]:
            # "Bet" is also found in "Bet all"; between equals the closer one counts.
            largest = max(area for _, area, _ in found)
            distance, value = min((m, v) for v, area, m in found if area > 0.9 * largest)
            return Reading(value, 1 - distance / 10, is_sure=True)
        reading = otherwise()
        is_near = any(value and distance <= _NEARLY for value, _, distance in distances)
        # Labels need pictures on a busy background, and there any pattern passes for a word.
        if (reading.value == "" and is_near) or (reading.value == "other" and self._are_labels):
            return reading._replace(value=None, confidence=0.5)
        return reading


def is_value(value: str, kind: Kind) -> bool:
    return not value or bool(re.fullmatch(_VALUES.get(kind, ".{1,100}"), value))


def worst_spot(difference: np.ndarray) -> float:
    """The largest mean of 3x3 pixels, in which a resampled edge mostly cancels out."""
    return float(np.abs(blur(difference.astype(np.float32), 1 / 3)).max())


def cells(spec: SpriteSpec, sheet: Pixels) -> list[tuple[str, Pixels]]:
    """Each value's picture, without its clear margin."""
    whole = split_sheet(spec, sheet, _OPAQUE)
    return [(value, cell[extent(cell[..., 3] >= _OPAQUE).slices]) for value, cell in whole]


def extent(mask: np.ndarray) -> Box:
    return Box(*cv2.boundingRect(mask.astype(np.uint8)))
