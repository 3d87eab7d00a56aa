"""Groups the crops of fields that show the same picture, so that each need be named once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from glyphs.image.geometry import Box, Pixels
from glyphs.match.examples import ALIKE, EXACT, worst_spot
from glyphs.values.field import Field, Role
from glyphs.values.readings import Reading, Way
from railbird.teach.examples import contrast, whole

T = TypeVar("T")

_SURE = 0.9
_PICTURED = (Role.CARD, Role.MARKER, Role.LABEL)  # whatever is not understood reads as blank
_SAME_COLOUR = 12
_A_CORNER = 0.08


class CropGroup(NamedTuple):
    field: Field
    frame: int
    crop: Pixels
    reading: Reading
    is_doubtful: bool
    frames: int


def group_crops(
    stills: Sequence[Pixels], boxes: Mapping[Field, Box], read: Callable[[int, Field], Reading]
) -> list[CropGroup]:
    """The doubtful ones first, and of those the commonest."""
    distinct = (one for field, box in boxes.items() for one in _distinct(stills, field, box, read))
    alike = clusters(distinct, _are_same)
    groups = [same[0]._replace(frames=sum(one.frames for one in same)) for same in alike]
    return sorted(groups, key=lambda one: (not one.is_doubtful, -one.frames, -contrast(one.crop)))


def clusters(things: Iterable[T], are_alike: Callable[[T, T], bool]) -> list[list[T]]:
    """Each thing joins the first cluster whose first member is like it."""
    found: list[list[T]] = []
    for thing in things:
        if home := next((cluster for cluster in found if are_alike(thing, cluster[0])), None):
            home.append(thing)
        else:
            found.append([thing])
    return found


def _distinct(
    stills: Sequence[Pixels], field: Field, box: Box, read: Callable[[int, Field], Reading]
) -> Iterator[CropGroup]:
    crops = [still[box.slices] for still in stills]
    signed = [crop.astype(np.int16) for crop in crops]
    alike = clusters(range(len(crops)), lambda a, b: worst_spot(signed[a] - crops[b]) <= EXACT)
    plainest = min((crops[a[0]] for a in alike), key=contrast) if len(stills) > 1 else None
    for first, *others in alike:
        crop, reading = crops[first], read(first, field)
        is_doubtful = _is_doubtful(reading, field.role in _PICTURED and _adds(crop, plainest))
        yield CropGroup(field, first, crop, reading, is_doubtful, 1 + len(others))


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
