"""Spares a reader the pixels that it has read before."""

from collections.abc import Callable, Hashable
from hashlib import sha1
from typing import Generic, TypeVar

from cachetools import LRUCache

from glyphs.image.geometry import Pixels

_CROPS = 20_000  # about 10 MB

T = TypeVar("T")


class CropCache(Generic[T]):
    def __init__(self, size: int = _CROPS) -> None:
        self._kept = LRUCache[Hashable, T](size)

    def get(self, style: Hashable, crop: Pixels, read: Callable[[], T]) -> T:
        key = (style, crop.shape, sha1(crop.tobytes(), usedforsecurity=False).digest())
        if key not in self._kept:
            self._kept[key] = read()
        return self._kept[key]
