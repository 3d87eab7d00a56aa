"""Tells which of a set of pictures a field shows: cards, action labels, the dealer button."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from glyphs.errors import ProfileError
from glyphs.image.filters import blur
from glyphs.image.geometry import Floats, Pixels, bounds
from glyphs.profile.fields import SpriteSpec
from glyphs.values.readings import BLANK, Reading

_MATCH = 0.9  # correlation with the best picture
_LEAD = 0.5  # 0: halfway between the best picture and another; 1: on the best
_RESEMBLANCE = 0.6  # below this correlation, a picture with a clear surround is absent
_FAINTEST = {False: 0.75, True: 0.15}  # contrast, by whether the picture may fade
_FLAT = 7.0  # standard deviation of bare felt, at most
_OPAQUE = 240
_SOFTNESS = 0.15


class SpriteSet:
    """Matches by correlation, so a picture that fades into the felt is still itself."""

    def __init__(self, sheets: Sequence[tuple[SpriteSpec, Pixels]], size: tuple[int, int]) -> None:
        self._sheets, self._size = sheets, size
        self._sharp = _Templates(sheets, size, softness=0)

    def read(self, crop: Pixels) -> Reading:
        match = self._sharp.match(crop)
        return (match if match[0].value is not None else self._match_blurred(crop, match))[0]

    def read_opacity(self, crop: Pixels) -> Reading:
        """`solid` or `faded`, whichever picture it is."""
        reading, contrast = match = self._sharp.match(crop)
        if reading.value != "" and contrast < _FAINTEST[False]:
            reading, contrast = self._match_blurred(crop, match)
        if not reading.value:
            return reading
        return reading._replace(value="solid" if contrast >= _FAINTEST[False] else "faded")

    def opinion_on(self, crop: Pixels, value: str) -> str | None:
        """Of a crop too poor to read: this value, one that it is plainly more like, or None."""
        return self._sharp.opinion_on(crop, value)

    @cached_property
    def _blurred(self) -> "_Templates":
        return _Templates(self._sheets, self._size, _SOFTNESS)

    def _match_blurred(self, crop: Pixels, sharp: tuple[Reading, float]) -> tuple[Reading, float]:
        """Blur takes contrast as fading does, and only the shape tells the two apart."""
        blurred = self._blurred.match(crop)
        return (
            blurred if blurred[0].value and blurred[0].confidence > sharp[0].confidence else sharp
        )


class _Templates:
    def __init__(
        self, sheets: Sequence[tuple[SpriteSpec, Pixels]], size: tuple[int, int], softness: float
    ) -> None:
        values, images, faintest = [], [], []
        for spec, sheet in sheets:
            for value, image in _place(spec, sheet, size):
                values.append(value)
                images.append((_soften(image, softness) if softness else image).reshape(-1, 4))
                faintest.append(_FAINTEST[spec.fades])
        self._values = np.array(values)
        self._faintest = faintest
        stack = np.array(images, np.float32)
        masks = (stack[..., 3] >= _OPAQUE).astype(np.float32)
        masked = stack[..., :3] * masks[..., None]
        means = masked.sum(axis=1, keepdims=True) / masks.sum(axis=1)[:, None, None]
        centred = masked - means * masks[..., None]
        # The cards of a deck share their outline, so its sums are needed only once.
        outlines = {mask.tobytes(): mask for mask in masks}
        self._outline_of = np.array([list(outlines).index(mask.tobytes()) for mask in masks])
        self._masks = np.array(list(outlines.values()))
        self._areas = self._masks.sum(axis=1)
        self._shapes: Floats = centred.swapaxes(1, 2).reshape(len(values), -1)
        self._norms = np.linalg.norm(self._shapes, axis=1)
        self._fills_field = any(spec.fades for spec, _ in sheets)

    def match(self, crop: Pixels) -> tuple[Reading, float]:
        """The reading, and how strongly the picture stands out: 1 if it is opaque."""
        overlap, match, spread = self._compare(crop)
        flat = spread / self._areas < 3 * _FLAT**2
        # A card fills its corner of the field, though a label may show in the rest of it.
        if flat.any() if self._fills_field else flat.all():
            return BLANK, 0
        best = int(match.argmax())
        confidence = min(1.0, max(0.0, float(match[best])))
        if confidence < _RESEMBLANCE and not self._fills_field:
            return Reading("", 1 - confidence), 0
        contrast = float(overlap[best] / self._norms[best] ** 2)
        leads = self._leads(best, match, self._values != self._values[best])
        if confidence < _MATCH or contrast < self._faintest[best] or not leads:
            return Reading(None, confidence), 0
        return Reading(str(self._values[best]), confidence), contrast

    def opinion_on(self, crop: Pixels, value: str) -> str | None:
        match = self._compare(crop)[1]
        best, stated = int(match.argmax()), self._values == value
        if not stated.any() or match[best] < _RESEMBLANCE:
            return None
        rivals = ~stated if stated[best] else stated
        return str(self._values[best]) if self._leads(best, match, rivals) else None

    def _compare(self, crop: Pixels) -> tuple[Floats, Floats, Floats]:
        """Its overlap and correlation with each picture, and its spread within each outline."""
        planes = crop.reshape(-1, 3).T.astype(np.float32, order="C")
        planes -= planes[:, [planes.shape[1] // 2]]  # keeps the sums small enough for float32
        sums = np.square(planes @ self._masks.T).sum(axis=0)
        spread = self._masks @ np.square(planes).sum(axis=0) - sums / self._areas
        overlap = self._shapes @ planes.ravel()
        match = overlap / (self._norms * np.sqrt(np.maximum(spread, 1))[self._outline_of])
        return overlap, match, spread

    def _leads(self, best: int, match: Floats, among: np.ndarray) -> bool:
        """Whether the pixels in which its closest rival differs speak for the best picture."""
        rivals = np.where(among, match, -1)
        rival = int(rivals.argmax())
        alike = self._shapes[best] @ self._shapes[rival] / (self._norms[best] * self._norms[rival])
        return bool(match[best] - rivals[rival] >= _LEAD * match[best] * (1 - alike))


def _soften(image: Pixels, softness: float) -> Pixels:
    """Blur its colours among its own pixels."""
    weighted = image.astype(np.float32)
    weighted[..., :3] *= weighted[..., 3:] / 255
    soft = blur(weighted, softness)
    colours = 255 * soft[..., :3] / np.maximum(soft[..., 3:], 1)
    return np.dstack((colours, image[..., 3])).astype(np.uint8)


def split_sheet(spec: SpriteSpec, sheet: Pixels, opaque: int) -> list[tuple[str, Pixels]]:
    """Each value and its cell, in which some alpha must reach `opaque`."""
    if sheet.shape[1] % len(spec.values):
        raise ProfileError(f"{spec.image} does not divide into {len(spec.values)} equal cells")
    cells = list(zip(spec.values, np.hsplit(sheet, len(spec.values)), strict=True))
    for value, cell in cells:
        if cell[..., 3].max() < opaque:
            raise ProfileError(f"{spec.image}: the cell of {value!r} is empty")
    return cells


def _place(spec: SpriteSpec, sheet: Pixels, size: tuple[int, int]) -> list[tuple[str, Pixels]]:
    """Each cell of the sheet on a clear picture of the field's size, once for each offset."""
    cells, placed = split_sheet(spec, sheet, _OPAQUE), []
    for (x, y), (value, cell) in product(spec.offsets, cells):
        image, box = np.zeros((size[1], size[0], 4), np.uint8), bounds(cell).moved(x, y)
        if not bounds(image).contains(box):
            raise ProfileError(f"{spec.image} at offset {x},{y} does not fit its field")
        image[box.slices] = cell
        placed.append((value, image))
    return placed
