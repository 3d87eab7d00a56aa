"""Spares a reader the pixels that it has read before."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable
from hashlib import sha1
from typing import Generic, TypeVar

import numpy as np

from glyphs.image.geometry import Floats, Pixels
from glyphs.image.lines import LUMA
from glyphs.values.readings import Reading

_CROPS = 20_000  # about 10 MB
_RECENT = 3  # for each field: a name, and the labels that flash in its place
_GRAIN = 14  # grey levels, over four pixels
_GRAIN_SHARE = 0.1  # of the crop's contrast


T = TypeVar("T")


class CropCache(Generic[T]):
    def __init__(self, size: int = _CROPS) -> None:
        self._size = size
        self._kept = OrderedDict[Hashable, T]()

    def get(self, style: Hashable, crop: Pixels, read: Callable[[], T]) -> T:
        key = (style, crop.shape, sha1(crop.tobytes(), usedforsecurity=False).digest())
        self._kept[key] = reading = self._kept.pop(key) if key in self._kept else read()
        if len(self._kept) > self._size:
            self._kept.popitem(last=False)
        return reading


class Answers:
    """The recogniser's, which also serve for a field in which only a video's grain has changed."""

    def __init__(self) -> None:
        self._exact = CropCache[Reading]()
        self._recent: dict[Hashable, deque[tuple[Floats, Reading]]] = defaultdict(
            lambda: deque(maxlen=_RECENT)
        )

    def ask(
        self, field: str, style: Hashable, crop: Pixels, read: Callable[[], Reading]
    ) -> Reading:
        def recall_or_read() -> Reading:
            grey = crop @ LUMA
            smooth = (grey[1:, 1:] + grey[1:, :-1] + grey[:-1, 1:] + grey[:-1, :-1]) / 4
            grain = min(_GRAIN, _GRAIN_SHARE * float(np.ptp(grey)))
            recent = self._recent[field, style, crop.shape]
            for earlier, reading in recent:
                if np.abs(smooth - earlier).max() <= grain:
                    return reading
            if (reading := read()).value:
                recent.appendleft((smooth, reading))
            return reading

        return self._exact.get(style, crop, recall_or_read)
