"""Keeps a table's picture up to date, painting only where figures came or went."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from railbird.practice.drawing.figures import Figure, Point, sprite
from railbird.practice.drawing.lettering import Lettering
from railbird.practice.notation import Notation
from railbird.practice.scene import ChipPlace, Scene

Area = tuple[int, int, int, int]
"""Left, top, right and bottom."""

_KEPT_SPRITES = 2000


class Theme(NamedTuple):
    size: tuple[int, int]
    font: Path
    scenery: list[Figure]
    figures: Callable[[Scene, Notation], Iterable[Figure]]
    """All of a scene but its sliding chips."""
    chip_place: Callable[[int, ChipPlace], Point]
    """Where a seat's chips slide from and to."""


class Painter:
    def __init__(self, theme: Theme, scale: float, font: Path | None) -> None:
        self._scale, lettering = scale, Lettering(font or theme.font)
        self._sprite = lru_cache(_KEPT_SPRITES)(partial(sprite, scale=scale, lettering=lettering))
        self._background = Image.new("RGB", [round(side * scale) for side in theme.size])
        for image, area in map(self._lay, theme.scenery):
            self._background.paste(image, area, image)
        self._sprite.cache_clear()
        self._shown: dict[Figure, tuple[Image.Image, Area]] = {}
        self.picture = self._background.copy()

    def paint(self, figures: Sequence[Figure]) -> list[Area]:
        """Show these, from the lowest up. Returns the areas that were painted anew."""
        before = self._shown
        self._shown = shown = {f: before.get(f) or self._lay(f) for f in figures}
        changed = [(before.get(f) or shown[f])[1] for f in before.keys() ^ shown.keys()]
        areas = _merged([self._clipped(area) for area in changed])
        for area in areas:
            patch = self._background.crop(area)
            for image, place in shown.values():
                if _overlap(place, area):
                    patch.paste(image, (place[0] - area[0], place[1] - area[1]), image)
            self.picture.paste(patch, area)
        return areas

    def _lay(self, figure: Figure) -> tuple[Image.Image, Area]:
        image, left, top = self._sprite(figure.content)
        left, top = left + round(figure.x * self._scale), top + round(figure.y * self._scale)
        return image, (left, top, left + image.width, top + image.height)

    def _clipped(self, area: Area) -> Area:
        width, height = self.picture.size
        return max(area[0], 0), max(area[1], 0), min(area[2], width), min(area[3], height)


def _overlap(one: Area, other: Area) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _merged(areas: list[Area]) -> list[Area]:
    merged: list[Area] = []
    for area in areas:
        lefts, tops, rights, bottoms = zip(
            area, *(other for other in merged if _overlap(area, other)), strict=True
        )
        merged = [other for other in merged if not _overlap(area, other)]
        merged.append((min(lefts), min(tops), max(rights), max(bottoms)))
    return merged
