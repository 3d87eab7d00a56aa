"""What a theme has to say about itself."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from railbird.practice.drawing.figures import Placed, Point
from railbird.practice.notation import Notation
from railbird.practice.scene import Scene, Spot


class Theme(NamedTuple):
    size: tuple[int, int]
    font: Path
    scenery: list[Placed]
    figures: Callable[[Scene, Notation], Iterable[Placed]]
    """All of a scene but its sliding chips."""
    spot: Callable[[int, Spot], Point]
    """Where a seat's chips slide from and to."""
