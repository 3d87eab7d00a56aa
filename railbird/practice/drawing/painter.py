"""Keeps a table's picture up to date, painting only where figures came or went."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from glyphs.image.geometry import Box
from railbird.practice.drawing.figures import Figure, Point, sprite
from railbird.practice.drawing.lettering import Lettering
from railbird.practice.notation import Notation
from railbird.practice.scene import ChipPlace, Scene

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
        self._whole = Box(0, 0, *(round(side * scale) for side in theme.size))
        self._background = Image.new("RGB", self._whole[2:])
        for image, box in map(self._lay, theme.scenery):
            self._background.paste(image, box.corners, image)
        self._sprite.cache_clear()
        self._shown: dict[Figure, tuple[Image.Image, Box]] = {}
        self.picture = self._background.copy()

    def paint(self, figures: Sequence[Figure]) -> list[Box]:
        """Show these, from the lowest up. Returns the areas that were painted anew."""
        before = self._shown
        self._shown = shown = {f: before.get(f) or self._lay(f) for f in figures}
        areas: list[Box] = []
        for figure in before.keys() ^ shown.keys():
            new = (before.get(figure) or shown[figure])[1].clipped(self._whole)
            joined = Box.around([new, *filter(new.overlaps, areas)])
            areas = [*(area for area in areas if not new.overlaps(area)), joined]
        for area in areas:
            patch = self._background.crop(area.corners)
            for image, box in shown.values():
                if box.overlaps(area):
                    patch.paste(image, (box.x - area.x, box.y - area.y), image)
            self.picture.paste(patch, area.corners)
        return areas

    def _lay(self, figure: Figure) -> tuple[Image.Image, Box]:
        image, left, top = self._sprite(figure.content)
        x, y = round(figure.x * self._scale), round(figure.y * self._scale)
        return image, Box(left + x, top + y, *image.size)
