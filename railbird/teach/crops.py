"""Groups the crops of fields that show the same picture, so that each need be named once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphs.image.geometry import Box, Pixels
from glyphs.match.examples import ALIKE, EXACT, worst_spot
from glyphs.values.field import Field, Role
from glyphs.values.readings import Reading, Way
from railbird.teach.examples import contrast, whole

_SURE = 0.9
_PICTURED = (Role.CARD, Role.MARKER, Role.LABEL)  # whatever is not understood reads as blank
_SAME_COLOUR = 12
_A_CORNER = 0.08


@dataclass
class CropGroup:
    field: Field
    frame: int
    crop: Pixels
    reading: Reading
    is_doubtful: bool
    count: int


def group_crops(
    stills: Sequence[Pixels], boxes: Mapping[Field, Box], read: Callable[[int, Field], Reading]
) -> list[CropGroup]:
    """The doubtful ones first, and of those the commonest."""
    groups: list[CropGroup] = []
    for field, box in boxes.items():
        alike = _alike([still[box.slices] for still in stills])
        crops = [stills[frames[0]][box.slices] for frames in alike]
        plainest = min(crops, key=contrast) if len(stills) > 1 else None
        for frames, crop in zip(alike, crops, strict=True):
            reading = read(frames[0], field)
            is_doubtful = _is_doubtful(reading, field.role in _PICTURED and _adds(crop, plainest))
            group = CropGroup(field, frames[0], crop, reading, is_doubtful, len(frames))
            if same := next((other for other in groups if _are_same(group, other)), None):
                same.count += group.count
            else:
                groups.append(group)
    return sorted(
        groups, key=lambda group: (not group.is_doubtful, -group.count, -contrast(group.crop))
    )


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


def _are_same(one: CropGroup, other: CropGroup) -> bool:
    """Whether two fields show the same picture, and it is read alike."""
    if one.field == other.field or one.reading.value != other.reading.value:
        return False
    if np.abs(one.crop.mean(axis=(0, 1)) - other.crop.mean(axis=(0, 1))).max() > _SAME_COLOUR:
        return False
    limit = ALIKE if one.field.role in _PICTURED else EXACT
    return one.is_doubtful == other.is_doubtful and whole(other.crop).distance(one.crop) <= limit
