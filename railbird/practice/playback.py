"""Scenes and a theme, joined into a picture that follows a clock."""

from collections.abc import Iterable
from math import ceil, sqrt
from pathlib import Path
from typing import NamedTuple

from railbird.practice.drawing.classic import CLASSIC
from railbird.practice.drawing.figures import Figure
from railbird.practice.drawing.modern import MODERN
from railbird.practice.drawing.painter import Area, Painter
from railbird.practice.drawing.pieces import sliding
from railbird.practice.notation import Notation
from railbird.practice.scene import Scene

THEMES = {"modern": MODERN, "classic": CLASSIC}


class Appearance(NamedTuple):
    theme: str = "modern"
    font: Path | None = None
    scale: float = 1
    notation: Notation = Notation.PLAIN


class Playback:
    def __init__(self, scenes: Iterable[Scene], look: Appearance) -> None:
        self._theme, self._notation = THEMES[look.theme], look.notation
        self._painter = Painter(self._theme, look.scale, look.font)
        self._scenes = iter(scenes)
        self._coming = next(self._scenes, None)
        self._still: list[Figure] = []
        self.scene = Scene()
        self.picture = self._painter.picture

    @property
    def has_ended(self) -> bool:
        return self._coming is None

    def advance(self, time_ms: int) -> list[Area]:
        """Bring the picture to this moment. Returns the areas that changed."""
        before = self.scene
        while self._coming and self._coming.time_ms <= time_ms:
            self.scene, self._coming = self._coming, next(self._scenes, None)
        if self.scene is not before:
            self._still = list(self._theme.figures(self.scene, self._notation))
        elif not self.scene.slides:
            return []
        moving = sliding(self.scene.slides, time_ms, self._theme.chip_place)
        return self._painter.paint([*self._still, *moving])


def tiled(
    count: int, cell: tuple[int, int], most_columns: int | None = None
) -> list[tuple[int, int]]:
    """The top left corners of so many cells, in rows."""
    columns = max(1, min(count, ceil(sqrt(count)) if most_columns is None else most_columns))
    return [(place % columns * cell[0], place // columns * cell[1]) for place in range(count)]
