"""Learns the faces of cards, each as one picture. Colour counts, so any deck will do."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from glyphs.image.filters import denoise
from glyphs.image.geometry import Floats
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.learning.script_learner import Recognise
from glyphs.values.readings import Reading, Way

MOST_FACES = 312  # six decks: the board and the seats may differ in size and surroundings

_AGREEING = 2  # hands
_SETTLED = 4  # hands, until which a face is checked whenever it is read
_TOLERANCE = 0.15
_LARGEST = 128 * 128 * 3


class Face(NamedTuple):
    text: str
    image: Floats
    evidence: int
    """In how many verified hands it was read so."""
    origin: Origin
    is_taught: bool = False


class Faces(Struct, frozen=True, eq=False, dict=True):
    faces: Sequence[Face] = ()

    @cached_property
    def _by_shape(self) -> dict[tuple[int, ...], tuple[list[Face], Floats, Floats]]:
        grouped = {}
        for shape in {face.image.shape for face in self.faces}:
            faces = [face for face in self.faces if face.image.shape == shape]
            flat = np.array([_normalised(face.image) for face in faces])
            grouped[shape] = faces, flat, np.square(flat).sum(axis=1)
        return grouped

    def find(self, picture: Floats) -> tuple[Face, float] | None:
        """The face that explains every pixel, and its error at the worst."""
        if picture.shape not in self._by_shape:
            return None
        faces, flat, energies = self._by_shape[picture.shape]
        best = int((2 * flat @ (seen := _normalised(picture)) - energies).argmax())
        error = float(np.abs(flat[best] - seen).max())
        return (faces[best], error) if error <= _TOLERANCE else None

    def read(self, picture: Floats) -> Reading | None:
        found = self.find(picture)
        return Reading(found[0].text, 1 - found[1]) if found else None


class Deck(Struct):
    faces: list[Face] = msgspec.field(default_factory=list)

    def trusted(self) -> Faces:
        return Faces([face for face in self.faces if face.evidence >= _AGREEING or face.is_taught])

    def learn(self, samples: Sequence[Sample], origin: Origin, recognise: Recognise) -> None:
        before, counted = Faces(self.faces), set()
        for sample in samples:
            if sample.verdict is SampleVerdict.NONE or sample.picture.size > _LARGEST:
                continue
            new = Face(
                sample.text, sample.picture, 1, origin, sample.verdict is SampleVerdict.TAUGHT
            )
            found = before.find(sample.picture)
            if (key := id(found[0]) if found else (new.text, new.image.shape)) in counted:
                continue
            counted.add(key)
            if found:
                self.faces = [face for face in self.faces if face is not found[0]]
                self.faces += _updated(found[0], new, sample.way, recognise)
            elif sample.way is not Way.LEARNED:
                self.faces.append(new)
        while len(self.faces) > MOST_FACES:
            del self.faces[min(range(len(self.faces)), key=lambda at: self.faces[at].evidence > 1)]

    def forget(self, start: Origin, card: str | None) -> None:
        self.faces = [
            face
            for face in self.faces
            if not face.origin.is_since(start) or card not in (None, face.text)
        ]


def _updated(old: Face, new: Face, way: Way, recognise: Recognise) -> list[Face]:
    """What becomes of a face that is seen again. One reading against it is enough to drop it."""
    if new.is_taught or old.is_taught:
        return [new if new.is_taught else old]
    if way is not Way.LEARNED:
        said: str | None = new.text
    elif old.evidence < _SETTLED:
        said = recognise(new.image)
    else:
        return [old]
    if said != old.text:
        return [] if said else [old]
    origin = new.origin if old.evidence < _AGREEING else old.origin
    return [old._replace(evidence=old.evidence + 1, origin=origin)]


def _normalised(picture: Floats) -> Floats:
    """As if it were not dimmed, and blurred against noise."""
    flat = denoise(picture).ravel()
    paper = np.partition(flat, rank := len(flat) * 9 // 10)[rank]
    return np.asarray(flat / max(float(paper), 0.125))
