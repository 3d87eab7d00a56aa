"""Makes a better typeface from lines that were aligned with the last one.

Shapes come first and names second: pictures that agree are one shape, whatever each was read as,
and the readings of a shape are its votes. A character has one shape in a typeface, so of two
shapes that were both taken for `l`, only one can be.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.alignment import Slot
from glyphs.learning.fonts.characters import Sizes, lookalikes
from glyphs.learning.fonts.spacing import spaced
from glyphs.learning.fonts.strip import overlaid, trimmed
from glyphs.learning.fonts.typeface import (
    LOOSEST,
    STRICT,
    WELL_KNOWN,
    LearnedGlyph,
    Origin,
    Typeface,
)

TAUGHT = 100
"""The votes that a person's correction is worth."""
AGREEING = 2
"""The different texts in which a shape must be seen."""
MOST_GLYPHS = 250

_TIGHTEST = {True: 0.07, False: 0.1}  # by whether glyphs stand at whole pixels
_LEEWAY = 2.5  # the tolerance, in usual errors
_LEEWAY_OF_HIGH = 1.6  # and in the error that one glyph in ten exceeds
_PICTURES = 12  # from which a shape is made
_MEASURABLE = 25  # occurrences of well-known glyphs
_MOST_MISMATCHES = 0.03
_MAJORITY = 0.6
_HOMOGLYPH_VOTES, _HOMOGLYPH_SHARE = 3, 0.05
_ON_GRID = 0.85


class Aligned(NamedTuple):
    text: str
    weight: int
    slots: list[Slot]


class _Occurrence(NamedTuple):
    line: Aligned
    slot: Slot


@dataclass
class _Shape:
    image: Floats
    occurrences: list[_Occurrence]
    was: LearnedGlyph | None = None

    def votes(self) -> Counter[str]:
        """A text has one vote for a character, however often it holds it."""
        cast = {(line.text, slot.said): line.weight for line, slot in self.occurrences if slot.said}
        votes: Counter[str] = Counter()
        for (_, said), weight in cast.items():
            votes[said] += weight
        return votes


def refit(face: Typeface, lines: Sequence[Aligned], origin: Origin) -> Typeface:
    fitting, loose = defaultdict(list), defaultdict(list)
    for line in lines:
        for at, slot in enumerate(line.slots):
            if any(other.known and not other.said for other in line.slots[max(0, at - 1) : at + 2]):
                continue  # the two may be halves of one character
            if slot.fits:
                fitting[slot.known].append(_Occurrence(line, slot))
            elif slot.said:
                loose[slot.said].append(_Occurrence(line, slot))
    shapes = [
        _Shape(_typical([slot.image for _, slot in seen[-_PICTURES:]]), seen, face.by_text[text])
        for text, seen in fitting.items()
        if text in face.by_text
    ]
    close = STRICT * face.tolerance
    for seen in loose.values():
        for shape in _agreeing(seen[-_PICTURES:], face):
            if same := next(
                (old for old in shapes if _is_same(old, shape, close, face.stride)), None
            ):
                same.occurrences += shape.occurrences
            else:
                shapes.append(shape)

    named = _name(shapes, face.sizes)
    glyphs = [
        LearnedGlyph(
            text,
            trimmed(shape.image),
            len({line.text for line, _ in shape.occurrences}),
            shape.was.origin if shape.was and shape.was.text == text else origin,
            homoglyph=_homoglyph(text, shape, named, face),
        )
        for text, shape in sorted(named.items())
    ]
    slots = [line.slots for line in lines]
    return spaced(replace(_measured(face, slots), glyphs=glyphs), slots)


def _measured(face: Typeface, lines: Sequence[Sequence[Slot]]) -> Typeface:
    """How closely the glyphs repeat."""
    common = {glyph.text for glyph in face.glyphs if glyph.evidence >= WELL_KNOWN}
    slots = [slot for line in lines for slot in line if slot.said in common]
    if len(slots) < _MEASURABLE:
        return face
    errors = np.array([slot.error for slot in slots])
    whole = (line for line in lines if all(slot.known == slot.said for slot in line))
    usual = np.median(errors)
    high = np.quantile([0, *(slot.worst for line in whole for slot in line)], 0.9)
    on_grid = bool(np.mean([bool(slot.known) and slot.left % 1 == 0 for slot in slots]) >= _ON_GRID)
    tolerance = float(
        np.clip(max(_LEEWAY * usual, _LEEWAY_OF_HIGH * high), _TIGHTEST[on_grid], LOOSEST)
    )
    return replace(
        face,
        tolerance=tolerance,
        on_grid=on_grid,
        is_noisy=bool(_LEEWAY * usual > LOOSEST),
        is_steady=bool(np.mean(errors > tolerance) < _MOST_MISMATCHES and tolerance < LOOSEST),
    )


def _typical(images: Sequence[Floats] | Floats) -> Floats:
    """The median keeps out what a neighbour left in some of the pictures."""
    ordered = np.sort(images, axis=0)
    middle = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    return np.asarray(middle.clip(0, 1))


def _agreeing(seen: list[_Occurrence], face: Typeface) -> Iterator[_Shape]:
    if sum(line.weight for line, _ in seen) < AGREEING:
        return
    laid, errors = overlaid([slot.image for _, slot in seen], face.stride)
    agree = errors <= min(1.3 * face.tolerance, LOOSEST)  # both pictures have their errors
    while agree.any():
        centre = int(agree.sum(axis=1).argmax())
        members = np.flatnonzero(agree[centre])
        shape = _Shape(_typical(laid[centre, members]), [seen[at] for at in members])
        if shape.votes().total() >= AGREEING and shape.image.max() > LOOSEST:
            yield shape
        agree[members] = agree[:, members] = False


def _is_same(one: _Shape, other: _Shape, tolerance: float, stride: int) -> bool:
    if abs(one.image.sum() / other.image.sum() - 1) > 0.15:
        return False
    if np.abs(one.image.max(axis=0) - other.image.max(axis=0)).max() > LOOSEST:
        return False
    return bool(overlaid([one.image, other.image], stride)[1][0, 1] <= tolerance)


def _name(shapes: Sequence[_Shape], sizes: Sizes) -> dict[str, _Shape]:
    """The strongest claim to each character wins it."""
    claims = []
    for index, shape in enumerate(shapes):
        votes = shape.votes()
        for text, count in votes.items():
            if count < TAUGHT and not sizes.allow(text, shape.image):
                continue
            alike = sum(votes[other] for other in votes if text in lookalikes(other))
            if count + alike >= max(AGREEING, _MAJORITY * votes.total()):
                claims.append((count, index, text))
    named: dict[str, _Shape] = {}
    taken = set()
    for _, index, text in sorted(claims, reverse=True):
        if text not in named and index not in taken and len(named) < MOST_GLYPHS:
            named[text] = shapes[index]
            taken.add(index)
    return named


def _homoglyph(text: str, shape: _Shape, named: dict[str, _Shape], face: Typeface) -> str:
    votes = shape.votes()
    for other in lookalikes(text):
        if other in named:
            if _is_same(shape, named[other], face.tolerance, face.stride):
                return other
        elif votes[other] >= max(_HOMOGLYPH_VOTES, _HOMOGLYPH_SHARE * votes.total()):
            return other if face.sizes.allow(other, shape.image) else ""
    return ""
