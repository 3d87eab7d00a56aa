"""The different ways in which fields look over the frames, so that each need be named once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphs.image.geometry import Box, Pixels
from glyphs.match.examples import ALIKE, EXACT, worst_spot
from glyphs.profile.fields import role
from glyphs.values.readings import Reading, Way
from railbird.teach.naming import contrast, whole

_SURE = 0.9
_PICTURED = (
    "backs",
    "card",
    "marker",
    "label",
)  # for these, whatever is not understood reads as blank
_SAME_COLOUR = 12
_A_CORNER = 0.08


@dataclass
class Look:
    field: str
    frame: int
    crop: Pixels
    reading: Reading
    is_doubtful: bool
    count: int


def find_looks(
    stills: Sequence[Pixels], boxes: Mapping[str, Box], read: Callable[[int, str], Reading]
) -> list[Look]:
    """The doubtful ones first, and of those the commonest."""
    looks: list[Look] = []
    for field, box in boxes.items():
        groups = _alike([still[box.slices] for still in stills])
        crops = [stills[frames[0]][box.slices] for frames in groups]
        plainest = min(crops, key=contrast) if len(stills) > 1 else None
        for frames, crop in zip(groups, crops, strict=True):
            reading = read(frames[0], field)
            is_doubtful = _is_doubtful(reading, role(field) in _PICTURED and _adds(crop, plainest))
            look = Look(field, frames[0], crop, reading, is_doubtful, len(frames))
            if twin := next((other for other in looks if _are_twins(look, other)), None):
                twin.count += look.count
            else:
                looks.append(look)
    return sorted(looks, key=lambda look: (not look.is_doubtful, -look.count, -contrast(look.crop)))


def _alike(crops: Sequence[Pixels]) -> list[list[int]]:
    """The places of the crops, in groups that show the same."""
    groups: list[list[int]] = []
    for index, crop in enumerate(crops):
        signed = crop.astype(np.int16)
        for group in reversed(groups):
            if worst_spot(signed - crops[group[0]]) <= EXACT:
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def _adds(crop: Pixels, plainest: Pixels | None) -> bool:
    """Whether there is more to it than a corner of something nearby."""
    if plainest is None:
        plainest = np.median(crop, axis=(0, 1)).astype(np.uint8)
    return bool((np.abs(crop.astype(np.int16) - plainest).max(axis=2) > ALIKE).mean() > _A_CORNER)


def _is_doubtful(reading: Reading, may_hide_something: bool) -> bool:
    if reading.value is None or reading.way is Way.SHEET:
        return reading.value is None
    if reading.value == "":
        return may_hide_something
    return reading.confidence < _SURE or reading.value == "other"


def _are_twins(one: Look, other: Look) -> bool:
    """Whether two fields show the same picture, and it is read alike."""
    if one.field == other.field or one.reading.value != other.reading.value:
        return False
    if np.abs(one.crop.mean(axis=(0, 1)) - other.crop.mean(axis=(0, 1))).max() > _SAME_COLOUR:
        return False
    limit = ALIKE if role(one.field) in _PICTURED else EXACT
    return one.is_doubtful == other.is_doubtful and whole(other.crop).distance(one.crop) <= limit
