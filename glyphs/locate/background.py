"""Whether a field that reads as blank shows the bare table, or something unrecognised."""

from functools import cached_property

import numpy as np

from glyphs.image.filters import is_near
from glyphs.image.geometry import Box, Floats, Pixels, bounds
from glyphs.locate.tables import FoundTable
from glyphs.profile.layout import FixedLayout
from glyphs.profile.scenery import load_scenery
from glyphs.profile.spec import is_shipped
from glyphs.values.field import Field, Role

_FAR = 60  # between colours, as points in RGB
_NEARBY = 40  # pixels
_STEP = 16  # levels within which the scenery's colours count as one
_COMMON = 0.03  # of the scenery nearby
_SAME_HUE = 0.92  # a cosine
_MOSTLY = 0.75
_ONE_COLOUR = 0.5
_PARTLY = 0.3


class Background:
    def __init__(self, table: FoundTable) -> None:
        self._placement, self._picture = table
        self._fields = self._placement.profile.fields

    def is_bare(self, field: Field) -> bool:
        boxes = self._boxes(field) if field in self._fields else []
        return all(self._foreign(field, box).mean() < _PARTLY for box in boxes)

    def is_hidden(self, field: Field) -> bool:
        """Whether something lies there: a window, or a card or button of another look."""
        return any(self._is_filled(field, box) for box in self._boxes(field))

    def _is_filled(self, field: Field, box: Box) -> bool:
        if field.role is Role.BOARD and not is_shipped(self._placement.profile.reference):
            box = box.grown(box.width // 2)  # this client may draw empty slots in any colour
        if self._foreign(field, box).mean() < _MOSTLY:
            return False
        if field.role is not Role.CARD:
            return True
        # An avatar may lie under a seat's cards. It has more colours than a back or a window.
        pixels = self._pixels(box)
        return bool(is_near(pixels, np.median(pixels, axis=0), _FAR).mean() >= _ONE_COLOUR)

    def _boxes(self, field: Field) -> list[Box]:
        spec = self._fields[field]
        backs = [mark.box for mark in spec.marks if mark.box] if field.role is Role.CARD else []
        return [box.moved(*self._placement.anchors[field.seat]) for box in backs or [spec.box]]

    def _foreign(self, field: Field, box: Box) -> np.ndarray:
        """Which pixels have a colour that the table does not have there."""
        nearby = self._scenery[box.grown(_NEARBY).clipped(bounds(self._scenery)).slices]
        drawn = nearby[nearby[..., 3] > 127][::5, :3]
        scenery, counts = np.unique(drawn // _STEP, axis=0, return_counts=True)
        usual = [self._felt, *(scenery[counts > _COMMON * len(drawn)] + 0.5) * _STEP]
        if field.role in (Role.CARD, Role.NAME, Role.STACK):  # a seat may jut out beyond the table
            usual.append(np.median(self._picture[:, [0, -1]], axis=(0, 1)))
        if field.role in (Role.NAME, Role.STACK):  # on a plate, as at the other seats
            others = (f for f in self._fields if f.role is field.role and f != field)
            usual += [np.median(self._pixels(self._boxes(f)[0]), axis=0) for f in others]
        pixels = self._pixels(box)
        is_usual = np.any([is_near(pixels, colour, _FAR) for colour in usual], axis=0)
        return np.asarray(~(is_usual | _is_shade(pixels, self._felt)))

    @cached_property
    def _felt(self) -> Floats:
        """Between the seats, of which the board and whatever covers it is the smaller part."""
        fields = (f for f in self._fields if f.role in (Role.BOARD, Role.BET, Role.MARKER))
        middle = Box.around(
            [box for f in fields for box in self._boxes(f)] or [bounds(self._picture)]
        )
        return np.asarray(np.median(self._pixels(middle)[::7], axis=0))

    @cached_property
    def _scenery(self) -> Pixels:
        """All clear if the table was not found by any."""
        profile = self._placement.profile
        if isinstance(layout := profile.spec.layout, FixedLayout) and self._placement.fit:
            return load_scenery(profile, layout)
        return np.zeros((*self._picture.shape[:2], 4), np.uint8)

    def _pixels(self, box: Box) -> Floats:
        return self._picture[box.slices].reshape(-1, 3).astype(np.float32)


def _is_shade(pixels: Floats, colour: Floats) -> np.ndarray:
    """From half as bright to twice as bright, as a shadow or an empty slot is."""
    levels, level = np.linalg.norm(pixels, axis=1), np.linalg.norm(colour)
    is_same_hue = pixels @ colour > _SAME_HUE * levels * level
    return np.asarray(is_same_hue & (levels > level / 2) & (levels < 2 * level))
