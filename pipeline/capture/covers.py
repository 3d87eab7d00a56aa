"""Tells by the pixels alone where a window or a tooltip lies over a table.

Such a thing is a rectangle with a plain background that appears all at once. So are some of a
table's own parts, which are known by their place: cards, a seat's plate, the patch behind a figure.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glyphs.image.blobs import Mask
from glyphs.image.geometry import Box, Pixels
from glyphs.locate.placement import Placement, PlacementCheck
from glyphs.profile.layout import FixedLayout
from glyphs.values.field import Role
from pipeline.capture.rectangles import GRID, background, differs, is_plate, rectangles, sides_shown
from pipeline.capture.shot import as_rgb, packed

_SMALLEST = 36, 8  # pixels across and down; a chip or a button is narrower
_WIDEST_PART = 64  # pixels, of a bet's patch or a card's picture
_WIDEST_LABEL = 100
_LARGEST_PART = 150  # pixels each way, of a card
_HIDES = 0.2  # of a name or a stack
_STILL_THERE = 0.4  # of its points
_ON_SCENERY = 0.25
_MOSTLY = 0.5
_WRITTEN_ON = 0.02  # of a rectangle
_FIRST_COLOURS = 24
_SCENERY_COLOUR = 0.1  # of the picture; a window so large is seen by the placement check
_NEAR = 8  # pixels


class _Cover(NamedTuple):
    box: Box
    points: Pixels
    """As it first looked."""


class CoverFinder:
    """Pictures are at the profile's scale, as blue, green, red and padding."""

    def __init__(self, placement: Placement, check: PlacementCheck) -> None:
        self._check, self._parts = check, _OwnParts(placement)
        self._covers: list[_Cover] = []
        self._bare: Pixels | None = None
        """Each part of the table as it was last seen."""

    def update(self, picture: Pixels) -> list[Box]:
        if self._bare is None:
            found = list(self._at_first_sight(picture))
            self._bare = picture.copy()
            for box in found:  # what it hides is not known, but is unlike it
                self._bare[box.slices] ^= 0x80
            self._covers = [_Cover(box, _points(picture, box).copy()) for box in found]
            return found
        bare = self._bare
        grid, bare_grid = packed(picture)[::GRID, ::GRID], packed(bare)[::GRID, ::GRID]
        changed = grid != bare_grid
        kept = []
        for cover in self._covers:
            alike = 1 - differs(_points(picture, cover.box), cover.points).mean()
            if alike >= _STILL_THERE and (sides := sides_shown(picture, cover.box)) >= 2:
                kept.append(cover)
                changed[_in_grid(cover.box).slices] &= sides < 4  # else it may have moved or grown
        self._covers = kept
        if len(rows := np.flatnonzero(changed.any(axis=1))):
            changed[changed] = differs(
                *(g[changed][:, None].view(np.uint8) for g in (grid, bare_grid))
            )
            for box in rectangles(picture, changed):
                is_known = any(cover.box.contains(box) for cover in kept)
                if not is_known and self._is_foreign(picture, box, bare):
                    kept.append(_Cover(box, _points(picture, box).copy()))
            hidden = [(box, bare[box.slices].copy()) for box, _ in kept]
            band = slice(max(0, GRID * (rows[0] - 1)), GRID * (rows[-1] + 1))
            bare[band] = picture[band]
            for box, pixels in hidden:
                bare[box.slices] = pixels
        return [cover.box for cover in kept]

    def _at_first_sight(self, picture: Pixels) -> Iterator[Box]:
        """With nothing to compare, a window shows by its plain background on the scenery."""
        grid = np.ascontiguousarray(picture[::GRID, ::GRID])
        shades = packed(grid) & 0xF0F0F0
        _, firsts, counts = np.unique(shades, return_index=True, return_counts=True)
        for shade in np.argsort(-counts)[:_FIRST_COLOURS]:
            colour = grid[np.unravel_index(firsts[shade], grid.shape[:2])]
            alike = ~differs(grid, np.broadcast_to(colour, grid.shape).copy())
            for box in rectangles(picture, alike) if _share(alike) < _SCENERY_COLOUR else ():
                if self._is_foreign(picture, box, None):
                    yield box

    def _is_foreign(self, picture: Pixels, box: Box, before: Pixels | None) -> bool:
        if box.width < _SMALLEST[0] or box.height < _SMALLEST[1]:
            return False
        if (colour := background(picture, box)) is None:
            return False
        own, foreign = self._check.scenery_shares(as_rgb(picture), box)
        if own >= _MOSTLY or (before is None and foreign < _ON_SCENERY):
            return False
        if before is not None and is_plate(before, box):  # only its colour is new
            return False
        return not self._parts.explain(picture, box, colour)


class _OwnParts:
    """Where a table may draw rectangles itself."""

    def __init__(self, placement: Placement) -> None:
        self._names: list[Box] = []
        self._players: list[Box] = []
        self._cards: list[Box] = []
        self._others: list[Box] = []
        self._board: list[Box] = []
        self._has_patches = isinstance(placement.profile.spec.layout, FixedLayout)
        backs = []
        for field, spec in placement.profile.fields.items():
            boxes = [box.moved(*placement.anchors[field.seat]) for box in spec.parts]
            backs += [mark.colour[::-1] for mark in spec.marks if mark.value == "back"]
            if field.role is Role.NAME:
                self._names.append(boxes[0])
            if field.role is Role.BOARD:
                self._board.append(boxes[0])
            if field.role in (Role.NAME, Role.STACK):
                self._players += boxes
            elif field.role in (Role.CARD, Role.BOARD):
                self._cards += boxes
            else:
                self._others += boxes
        self._backs = np.array(backs, np.uint8).reshape(-1, 3)

    def explain(self, picture: Pixels, box: Box, colour: Pixels) -> bool:
        """`colour` is that of the box's background."""
        is_small = max(box[2:]) <= _LARGEST_PART
        if is_small and not differs(self._backs, colour[:3]).all():
            return True
        is_written = _share(differs(picture[box.grown(-2).slices], colour)) >= _WRITTEN_ON
        if any(field.clipped(box).area >= _HIDES * field.area for field in self._players):
            is_own = is_written and self._is_on_a_plate(box)
        elif is_written:
            is_own = box.width < _WIDEST_PART or self._is_play(box)
        else:  # a card's back may be blank, and in a video so may an empty slot of the board
            is_slot = any(_is_card_at(box, card) for card in self._board)
            is_own = box.width < _WIDEST_PART and (self._has_patches or is_slot)
        return is_own or self._is_at_another_seat(picture, box)

    def _is_on_a_plate(self, box: Box) -> bool:
        """Shown cards, or an action's label."""
        fields = (*self._players, *self._others) if self._has_patches else ()
        return any(_is_behind(box, field) for field in fields) or any(
            _is_card_at(box, card) for card in self._cards
        )

    def _is_play(self, box: Box) -> bool:
        """A label, what shows a field, or what has a card's shape, since that may be flying."""
        if self._has_patches and box.width < _WIDEST_LABEL:
            return True
        if box.height > _LARGEST_PART:
            return box.width < box.height <= 2 * _LARGEST_PART
        fields = *self._cards, *self._others
        return box.width < box.height or any(
            field.is_mostly_in(box) or box.is_mostly_in(field) for field in fields
        )

    def _is_at_another_seat(self, picture: Pixels, box: Box) -> bool:
        """Seats look alike, or like mirror images."""
        if not self._names:
            return False
        own = min(self._names, key=lambda name: np.hypot(*np.subtract(_middle(name), _middle(box))))
        return any(
            is_plate(picture, box._replace(x=x, y=box.y + name.y - own.y))
            for name in self._names
            if name != own
            for x in (name.x + box.x - own.x, name.right + own.x - box.right)
        )


def _is_card_at(box: Box, field: Box) -> bool:
    """A card's field lies in its top left corner."""
    return field.is_mostly_in(box) and max(field.x - box.x, field.y - box.y) <= _NEAR


def _is_behind(patch: Box, field: Box) -> bool:
    is_level = abs(_middle(patch)[1] - _middle(field)[1]) <= _NEAR / 2
    room = field.grown(_NEAR)._replace(
        x=field.x - 2 * field.height, width=field.width + 4 * field.height
    )
    return field.contains(patch) or (is_level and room.contains(patch))


def _middle(box: Box) -> tuple[float, float]:
    return box.x + box.width / 2, box.y + box.height / 2


def _share(mask: Mask) -> float:
    return np.count_nonzero(mask) / max(1, mask.size)


def _in_grid(box: Box) -> Box:
    left, top, right, bottom = (-(-side // GRID) for side in box.corners)
    return Box(left, top, right - left, bottom - top)


def _points(picture: Pixels, box: Box) -> Pixels:
    return picture[::GRID, ::GRID][_in_grid(box).slices]
