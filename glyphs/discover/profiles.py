"""Profiles with a floating layout: how one is read, and where its table lies in a picture."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from glyphs.discover.floating import Appearance, FloatingReader
from glyphs.discover.plates import Plate, line_height
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Scene
from glyphs.discover.tables import scanning_scale
from glyphs.image.geometry import Box, Pixels
from glyphs.locate.pose import Pose
from glyphs.profile.layout import FloatingLayout
from glyphs.profile.spec import Profile
from glyphs.values.field import SEATS, Field
from glyphs.values.field_values import Vocabulary
from glyphs.values.readings import Reading

_SCALES = np.geomspace(0.8, 1.25, 23)  # of the one that the heights of the lines suggest
_IN_PLACE = 2.5  # lines
_SAME_SCALE, _STRETCH = 0.03, 0.08


def boxes_of(profile: Profile) -> dict[Field, list[Box]]:
    anchors = _layout(profile).anchors
    return {
        field: [box.moved(*anchors[field.seat]) for box in (spec.box, *spec.also)]
        for field, spec in profile.fields.items()
    }


def appearance_of(profile: Profile) -> Appearance:
    layout = _layout(profile)
    return Appearance(*(getattr(layout, key) for key in Appearance._fields))


@lru_cache(maxsize=32)
def floating_reader(profile: Profile) -> FloatingReader:
    vocabulary = Vocabulary(profile.spec.words, (), None)
    return FloatingReader(boxes_of(profile), appearance_of(profile), vocabulary)


def pose_among(profile: Profile, plates: Sequence[Plate]) -> Pose | None:
    """Where its table lies, if these are its seats. The felt and the players do not matter."""
    layout, boxes = _layout(profile), boxes_of(profile)
    own = [
        (boxes[seat.name][0], boxes[seat.stack][0])
        for seat in SEATS.values()
        if seat.name in boxes and seat.stack in boxes
    ]
    seen = [(plate.name.box, plate.stack.box) for plate in plates if plate.name]
    if len(own) < 2 or len(seen) < min(3, len(own)):
        return None
    ours, theirs = (np.array([stack.middle for _, stack in pairs]) for pairs in (own, seen))
    line = line_height(plates)
    scaled = _SCALES[:, None] * line / layout.line * ours
    shifts = (theirs - scaled[:, :, None]).reshape(len(_SCALES), -1)
    gaps = np.abs(scaled[:, None, None, :] + shifts[:, :, None, None] - theirs[:, None])
    gaps = gaps.reshape(-1, len(theirs), len(ours))
    partners = gaps[gaps.min(axis=2).clip(0, 2 * _IN_PLACE * line).sum(axis=1).argmin()].argmin(1)
    pose = _fitted(ours[partners], theirs, line / layout.line)
    placed = [complex(*pose.at(at.real, at.imag)[:2]) for at in ours[partners]]
    drops = [
        (stack.middle - name.middle).imag - pose.down * (own[p][1].middle - own[p][0].middle).imag
        for (name, stack), p in zip(seen, partners, strict=True)
    ]
    is_alike = (
        np.median(np.abs(drops)) < 0.3 * line and 0.8 < pose.scale * layout.line / line < 1.25
    )
    is_in_place = np.abs(placed - theirs).max() < _IN_PLACE * line
    is_in_shape = abs(pose.across / pose.down - 1) < _STRETCH and len(set(partners)) == len(seen)
    return pose if is_alike and is_in_place and is_in_shape else None


def _fitted(ours: np.ndarray, theirs: np.ndarray, guess: float) -> Pose:
    """Exact, if it nearly is: resampling would blur the writing."""
    one, other = ours - ours.mean(), theirs - theirs.mean()
    spread = float(np.square(np.abs(one)).sum())
    whole = float((one.conj() * other).real.sum()) / spread if spread else guess
    scales = [
        float(a @ b / (a @ a)) if a @ a > 0.1 * spread else whole
        for a, b in ((one.real, other.real), (one.imag, other.imag))
    ]
    across, down = (1, 1) if max(abs(s - 1) for s in scales) < _SAME_SCALE else scales
    x, y = np.median(theirs.real - across * ours.real), np.median(theirs.imag - down * ours.imag)
    return Pose(round(x), round(y), max(across, 0.01), max(down, 0.01))


def _layout(profile: Profile) -> FloatingLayout:
    assert isinstance(profile.spec.layout, FloatingLayout)
    return profile.spec.layout


class PictureReader:
    """Reads one picture after another, each of them once however many fields are asked for."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._scanner: Scanner | None = None
        self._picture: Pixels | None = None
        self._readings: dict[Field, Reading] = {}
        self._lock = Lock()

    def read(self, picture: Pixels) -> dict[Field, Reading]:
        with self._lock:
            if self._picture is None or not np.array_equal(picture, self._picture):
                line, self._picture = _layout(self._profile).line, picture.copy()
                self._scanner = self._scanner or Scanner(scanning_scale(picture, line))
                scene = Scene.of(self._scanner.scan(self._picture))
                self._readings = floating_reader(self._profile).read(scene)
            return self._readings
