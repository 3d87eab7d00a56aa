"""The general reader: it finds and reads the writing, cards and button of any table."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from glyphs.discover.faces import light, read_face, read_face_at
from glyphs.discover.parts import FoundLine, PartMap
from glyphs.discover.scene import DEALER, LETTERED, Back, Button, Face, Text, Thing, is_read
from glyphs.discover.shapes import WRITTEN, Part
from glyphs.discover.writing import read_sign, read_text, sign_on, unread
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.image.opencv import cv2

_REMEMBERED, _TRIES = 600, 4
_NOISE, _NOISE_SHARE = 22, 0.2  # grey levels over four pixels, and of a thing's contrast
_SURE, _LIKELY, _FAINT = 0.8, 0.7, 0.2
_CHIPS = Part.BET, Part.TOTAL, Part.POT
_BLINDS = {"SB", "BB"}
_LONGEST_LABEL = 14  # in heights of the line
_TOP = 0.2  # of a table, where its title and the hand's number are


class _Kept(NamedTuple):
    thing: Thing
    area: Box
    """Its box, and as far round as another letter or its suit would be."""
    grey: Pixels
    noise: float
    tried: list[Box]
    """The boxes in which it has been read."""

    def is_in(self, grey: Pixels) -> bool:
        return bool(cv2.norm(grey[self.area.slices], self.grey, cv2.NORM_INF) <= self.noise)


class _Candidate(NamedTuple):
    kind: type
    box: Box
    odds: float
    read: Callable[[], Thing | None]

    def is_at(self, kept: _Kept) -> bool:
        return _is_at(self.box, self.kind, kept)

    def may_improve(self, kept: _Kept) -> bool:
        """The network's answer wavers, and its first may have been a part, or badly placed."""
        if self.odds < _LIKELY or len(kept.tried) >= _TRIES:
            return False
        if any(np.abs(np.subtract(box, self.box)).max() <= box.height / 6 for box in kept.tried):
            return False
        if self.kind is Text and is_read(kept.thing):
            return self.box.width > kept.thing.box.width + self.box.height / 2
        return (
            self.box.area > 1.4 * kept.thing.box.area
            if self.kind is Back
            else not is_read(kept.thing)
        )


class Scanner:
    """Follows one table. What has not changed stays as it was read, and so does what returns."""

    def __init__(self, scale: float) -> None:
        """At `scale`, the table is as large as those that the network was trained on."""
        self._scale = scale
        self._grey: Pixels | None = None
        self._present: list[_Kept] = []
        self._gone = deque[_Kept](maxlen=_REMEMBERED)

    def scan(self, picture: Pixels) -> list[Thing]:
        grey = np.asarray(cv2.blur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (2, 2)), np.uint8)
        before = self._grey if self._grey is not None and self._grey.shape == grey.shape else None
        if before is None:
            self._present, self._gone = [], deque(maxlen=_REMEMBERED)
        stays = [kept.is_in(grey) for kept in self._present]
        if before is None or not all(stays) or _differ(grey, before, bounds(grey)):
            self._grey, present = grey, [*zip(self._present, stays, strict=True)]
            self._present = [kept for kept, is_same in present if is_same]
            self._gone.extendleft(kept for kept, is_same in present if not is_same)
            for found in self._candidates(picture):
                if before is None or found.odds >= _SURE or _differ(grey, before, found.box):
                    self._add(found, grey)
            # The network may overlook what it found before, since it heeds the surroundings.
            for kept in [kept for kept in self._gone if is_read(kept.thing) and kept.is_in(grey)]:
                if not any(_is_at(kept.thing.box, type(kept.thing), k) for k in self._present):
                    self._recall(kept)
            for box in self._card_places():
                if bounds(grey).contains(box) and (before is None or _differ(grey, before, box)):
                    self._add(_Candidate(Face, box, 1, partial(read_face_at, picture, box)), grey)
        return [kept.thing for kept in self._present]

    def _add(self, found: _Candidate, grey: Pixels) -> None:
        there = [kept for kept in self._present if found.is_at(kept)]
        if not all(map(found.may_improve, there)):
            return
        again = (k for k in self._gone if found.is_at(k) and k.area.grown(2).contains(found.box))
        if not there and (kept := next((kept for kept in again if kept.is_in(grey)), None)):
            self._recall(kept)
            return
        for kept in there:
            kept.tried.append(found.box)
        thing = found.read()
        if not thing or (there and not is_read(thing)):
            return
        if (area := _area(thing).clipped(bounds(grey))).area:
            noise = min(_NOISE, max(4, _NOISE_SHARE * np.ptp(grey[area.slices])))
            self._present = [kept for kept in self._present if not found.is_at(kept)]
            self._present.append(_Kept(thing, area, grey[area.slices].copy(), noise, [found.box]))

    def _recall(self, kept: _Kept) -> None:
        self._gone = deque((other for other in self._gone if other is not kept), _REMEMBERED)
        self._present.append(kept)

    def _card_places(self) -> list[Box]:
        """Cards come to the same places and lie in even rows, whatever the table network says."""
        read, places = _read_faces(self._present), list[Box]()
        for box in (*_row_ends(read), *_read_faces(self._gone)):
            is_taken = any(map(box.grown(box.height // 2).overlaps, read))  # it has shifted
            if not (is_taken or any(map(box.overlaps, places))):
                places.append(box)
        return places

    def _candidates(self, picture: Pixels) -> Iterator[_Candidate]:
        parts = PartMap(picture, self._scale)
        lines, discs = parts.lines(), parts.patches(Part.BUTTON)
        discs = [disc for disc in discs if min(disc.box[2:]) * self._scale > 6]
        # A lone digit is easily overlooked, and an amount in a pill passes for the button.
        pills = (sign_on(box) for box, _ in discs if box.width > 1.15 * box.height)
        for line in (*parts.lines(_CHIPS, _FAINT), *pills):
            if not any(line.box.grown(2 * line.box.height).overlaps(o.box) for o in lines):
                yield _Candidate(Text, line.box, _FAINT, partial(read_text, picture, line))
        for line in lines:
            is_wanted = _may_be_field(line, len(picture))
            read = partial(read_text, picture, line) if is_wanted else partial(unread, line)
            yield _Candidate(Text, line.box, float(line.odds[list(WRITTEN)].sum()), read)
        for rank in chain.from_iterable(map(_single_ranks, parts.lines([Part.RANK]))):
            yield _Candidate(
                Face, rank.box, rank.odds[Part.RANK], partial(read_face, picture, rank)
            )
        for box, odds in parts.patches(Part.BACK):
            if (
                odds >= _LIKELY
                and min(box[2:]) * self._scale > 8
                and max(box[2:]) * self._scale > 14
            ):
                yield _Candidate(Back, box, odds, partial(_read_back, picture, box, odds))
        for box, odds in discs:
            yield _Candidate(Button, box, odds, partial(_read_button, picture, box, odds))


def _is_at(box: Box, kind: type, kept: _Kept) -> bool:
    own = kept.thing.box
    if type(kept.thing) is not kind or not own.overlaps(box):
        return False
    return 2 * own.clipped(box).area > min(own.area, box.area)


def _read_faces(every: Iterable[_Kept]) -> list[Box]:
    return [face.box for face, *_ in every if isinstance(face, Face) and face.card]


def _row_ends(faces: Sequence[Box]) -> Iterator[Box]:
    for one, other in combinations(sorted(faces), 2):
        step, size = other.x - one.x, one.height
        if abs(one.y - other.y) < size / 4 and 1.5 * size < step < 9 * size:
            yield from (one.moved(-step, 0), other.moved(step, 0))


def _single_ranks(line: FoundLine) -> list[FoundLine]:
    """The ranks of two cards that lie close make one line."""
    if line.right - line.left < 1.3 * line.height:
        return [line]
    width = 0.7 * line.height
    return [line._replace(right=line.left + width), line._replace(left=line.right - width)]


def _read_button(picture: Pixels, box: Box, odds: float) -> Button | None:
    """Chips, timers and the blinds' markers look much like it, but for what they say."""
    sign = read_sign(picture, box).upper().strip(".,()")
    if sign in DEALER:
        return Button(box, round(LETTERED + (100 - LETTERED) * odds))
    is_other = any(map(str.isdigit, sign)) or sign in _BLINDS
    return None if is_other else Button(box, round(LETTERED * odds))


def _read_back(picture: Pixels, box: Box, odds: float) -> Back:
    return Back(box, light(picture, box.grown(-min(box[2:]) // 5), 70), round(100 * odds))


def _may_be_field(line: FoundLine, table_height: int) -> bool:
    """Chat is not read: it is private, and there is much of it."""
    is_short = line.right - line.left < _LONGEST_LABEL * line.height
    return bool(is_short or line.y < _TOP * table_height or line.odds[Part.OTHER] < _SURE)


def _area(thing: Thing) -> Box:
    x, y, width, height = thing.box
    if isinstance(thing, Text):
        return Box(x - height // 2, y - 1, width + height, height + 2)
    return Box(x, y, 3 * width, 3 * height) if isinstance(thing, Face) else thing.box


def _differ(one: Pixels, other: Pixels, box: Box) -> bool:
    return bool(box.clipped(bounds(one)).area) and (
        cv2.norm(one[box.slices], other[box.slices], cv2.NORM_INF) > _NOISE
    )
