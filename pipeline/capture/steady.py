"""Keeps a table's picture, and renews only the parts that really change.

A video codec stirs every pixel a little, which would have every field sent and read again in
every frame. While a source shows such noise, small changes are held back until they add up. A
source without it is passed on exactly.
"""

import numpy as np
from numpy.typing import NDArray

from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.locate.pose import Pose, as_image, crop

_NOISE = (16, 6, 16, 255)  # levels of blue, green, red and padding; colour is coded more coarsely
_GRID = 12
_NOISY_SHARE = 0.02  # of the grid's points a little lighter, and as many darker, in one frame
_NOISY_FOR = 300  # changes; a codec may rest between its keyframes
_CELL = 4  # pixels each way that are renewed together
_PATCH = (64, 32)  # pixels that are resampled together
_FILTER_REACH = 3


class SteadyPicture:
    """Pixels come and go as blue, green, red and padding."""

    def __init__(self, pose: Pose, size: tuple[int, int]) -> None:
        self._box = box = pose.cover(size)
        self._pose = pose._replace(x=pose.x - box.x, y=pose.y - box.y)
        self._rows, self._columns = -(-box.height // _CELL), -(-box.width // _CELL)
        self._held = np.zeros((self._rows * _CELL, self._columns * _CELL, 4), np.uint8)
        self._fresh = np.zeros_like(self._held)
        self._noise = np.full_like(self._held, _NOISE)
        self._samples: NDArray[np.int16] | None = None
        self._noisy_for = 0
        self._picture = np.zeros((size[1], size[0], 4), np.uint8)
        self._patches = [
            Box(x, y, *_PATCH).clipped(bounds(self._picture))
            for y in range(0, size[1], _PATCH[1])
            for x in range(0, size[0], _PATCH[0])
        ]
        self._sources = [self._cells_under(patch) for patch in self._patches]

    def update(self, screen: Pixels) -> Pixels:
        """The table at its profile's scale. It is valid until the next update."""
        shown = crop(screen, self._box)
        is_noisy = self._is_noisy(shown)
        if self._pose.is_exact and not is_noisy:
            return shown
        changed = self._renew(shown, is_noisy)
        held = self._held[bounds(shown).slices]
        if self._pose.is_exact:
            return held
        if changed.any():
            image = as_image(held)
            for patch, cells in zip(self._patches, self._sources, strict=True):
                if changed[cells].any():
                    self._picture[patch.slices] = self._pose.resample_part(image, patch)
        return self._picture

    def _is_noisy(self, shown: Pixels) -> bool:
        before, self._samples = self._samples, shown[::_GRID, ::_GRID, 1].astype(np.int16)
        if before is not None and (changes := self._samples - before).any():
            slight = changes[np.abs(changes) <= _NOISE[1]]
            if min((slight > 0).sum(), (slight < 0).sum()) >= _NOISY_SHARE * changes.size:
                if not self._noisy_for and self._pose.is_exact:
                    self._held[bounds(shown).slices] = shown
                self._noisy_for = _NOISY_FOR
            else:
                self._noisy_for = max(0, self._noisy_for - 1)
        return self._noisy_for > 0

    def _renew(self, shown: Pixels, is_noisy: bool) -> NDArray[np.bool_]:
        """Take over the cells that changed, and return which they were."""
        held, fresh = self._held, self._fresh
        fresh[bounds(shown).slices] = shown
        if is_noisy:
            differs = np.maximum(fresh, held) - np.minimum(fresh, held) > self._noise
        else:
            differs = fresh != held
        # Eight flags to a word, so that a cell is two words in each of its rows.
        words = np.bitwise_or.reduce(differs.reshape(self._rows, _CELL, -1).view(np.uint64), axis=1)
        changed = np.asarray((words[:, ::2] | words[:, 1::2]) != 0)
        rows, columns = np.nonzero(changed)
        shape = self._rows, _CELL, self._columns, -1
        held.reshape(shape)[rows, :, columns] = fresh.reshape(shape)[rows, :, columns]
        return changed

    def _cells_under(self, patch: Box) -> tuple[slice, slice]:
        source = self._pose.at(patch.x, patch.y).cover(patch[2:])
        source = source.grown(int(_FILTER_REACH * max(1.0, self._pose.scale)) + 1)
        return Box(*(side // _CELL for side in source)).grown(1).slices
