"""Pictures that a person has named, looked for in a field before anything else reads it.

A handful of examples cannot stand for a whole deck or font, so the nearest one does not win. One
counts only if no spot of it differs from the field, and all else is left to the field's own kind.
"""

import re
from collections.abc import Callable, Sequence
from typing import get_args

import numpy as np

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box, Pixels
from glyphs.profile.fields import Kind, Label, SpriteSpec
from glyphs.values.readings import Reading

TRIM = 2
"""Pixels cut from each side of a whole crop, so that it is found in a box that is a little off."""
EXACT, ALIKE = 22.0, 40.0
"""Levels by which the worst spot may differ: for figures and faces, and for all else."""

_SLACK = 4 * TRIM
_PROBES, _BOLD = 48, 16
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
        self._mask = rgba[..., 3] > 127
        self._pixels = rgba[..., :3].astype(np.int16)
        self._is_whole = bool(self._mask.all())
        self.area = int(self._mask.sum())
        places = np.random.default_rng(0).permutation(np.argwhere(self._mask))
        # By chance alone all probes may lie on the ground of a short name, which fits anywhere.
        colours = self._pixels[tuple(places.T)]
        boldest = np.argsort(-np.abs(colours - np.median(colours, axis=0)).sum(axis=1))
        self._rows, self._columns = np.vstack((places[:_PROBES], places[boldest[:_BOLD]])).T

    def distance(self, crop: Pixels) -> float:
        """The difference at the worst spot, where the example fits best."""
        height, width = self._mask.shape
        spare = crop.shape[0] - height, crop.shape[1] - width
        if min(spare) < 0 or (self._is_whole and max(spare) > _SLACK):
            return np.inf
        windows = np.lib.stride_tricks.sliding_window_view(crop, (height, width), (0, 1))
        probed = windows[..., self._rows, self._columns] - self._pixels[self._rows, self._columns].T
        y, x = divmod(int(np.abs(probed).sum(axis=(2, 3)).argmin()), spare[1] + 1)
        there = crop[y : y + height, x : x + width]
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
        misfits = [(v, e.area, e.distance(crop) / limit) for v, e, limit in self._named]
        if found := [(value, area, misfit) for value, area, misfit in misfits if misfit <= 1]:
            # "Bet" is also found in "Bet all"; between equals the closer one counts.
            largest = max(area for _, area, _ in found)
            misfit, value = min((m, v) for v, area, m in found if area > 0.9 * largest)
            return Reading(value, 1 - misfit / 10, is_sure=True)
        reading = otherwise()
        is_near = any(value and misfit <= _NEARLY for value, _, misfit in misfits)
        # Labels need pictures where the ground is busy, and there any pattern passes for a word.
        if (reading.value == "" and is_near) or (reading.value == "other" and self._are_labels):
            return reading._replace(value=None, confidence=0.5)
        return reading


def is_value(value: str, kind: Kind) -> bool:
    return not value or bool(re.fullmatch(_VALUES.get(kind, ".{1,100}"), value))


def worst_spot(difference: np.ndarray) -> float:
    """The largest mean of 3x3 pixels, in which a resampled edge mostly cancels out."""
    padded = np.pad(difference, ((1, 1), (1, 1), (0, 0)))
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return float(np.abs(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]).max()) / 9


def cells(spec: SpriteSpec, sheet: Pixels) -> list[tuple[str, Pixels]]:
    """Each value's picture, without its clear margin."""
    if sheet.shape[1] % len(spec.values):
        raise ProfileError(f"{spec.image} does not divide into {len(spec.values)} equal cells")
    named = []
    for value, cell in zip(spec.values, np.hsplit(sheet, len(spec.values)), strict=True):
        if not (drawn := cell[..., 3] > 127).any():
            raise ProfileError(f"{spec.image}: the cell of {value!r} is empty")
        named.append((value, cell[extent(drawn).slices]))
    return named


def extent(mask: np.ndarray) -> Box:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return Box(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])
