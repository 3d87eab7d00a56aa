"""What lies on any table: suits, and chips at rest or sliding."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cache
from math import cos, pi, sin

from railbird.practice.drawing.figures import Colour, Figure, Patch, Point
from railbird.practice.scene import ChipPlace, Slide

WHITE = (250, 250, 247)

_CHIPS = ((226, 226, 220), (196, 48, 52), (40, 96, 190), (38, 38, 44), (128, 62, 168))
_TALLEST_PILE = 4


def _arc(x: float, y: float, radius: float, start: int, stop: int) -> list[Point]:
    """Clockwise, in degrees from three o'clock."""
    angles = (degrees * pi / 180 for degrees in range(start, stop + 1, 10))
    return [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]


def _mirrored(right: list[Point]) -> tuple[Point, ...]:
    return (*right, *((1 - x, y) for x, y in reversed(right)))


_STEM = [(0.52, 0.7), (0.55, 0.9), (0.62, 1.0)]
_SUITS = {
    "d": _mirrored([(0.5, 0), (0.69, 0.27), (0.92, 0.5), (0.69, 0.73), (0.5, 1)]),
    "h": _mirrored([*_arc(0.745, 0.27, 0.255, -160, 40), (0.68, 0.75), (0.5, 1)]),
    "s": _mirrored([(0.5, 0), (0.66, 0.19), *_arc(0.76, 0.63, 0.23, -40, 160), *_STEM]),
    "c": _mirrored([*_arc(0.5, 0.23, 0.23, -90, 50), *_arc(0.77, 0.65, 0.23, -120, 160), *_STEM]),
}


def suit(card: str, size: float, colour: Colour) -> Patch:
    return Patch(size, size, colour, corners=_SUITS[card[1]])


def rank(card: str) -> str:
    return card[0].replace("T", "10")


def pile(chips: Decimal, at: Point) -> list[Figure]:
    """Taller and in other colours for more, though no amount can be told from it."""
    figures = f"{chips * 100:.0f}"
    height = min(_TALLEST_PILE, 1 + sum(map(int, figures)) // 3)
    return [
        Figure(shape, at[0], at[1] + lift - 3 * level)
        for level in range(height)
        for shape, lift in _chip(_CHIPS[(len(figures) - level // 2) % len(_CHIPS)])
    ]


def sliding(
    slides: Iterable[Slide], time_ms: int, chip_place: Callable[[int, ChipPlace], Point]
) -> Iterator[Figure]:
    for slide in slides:
        gone = min(1, (time_ms - slide.start_ms) / (slide.end_ms - slide.start_ms))
        eased = gone * gone * (3 - 2 * gone)
        (x, y), (to_x, to_y) = (
            chip_place(slide.seat, slide.source),
            chip_place(slide.seat, slide.target),
        )
        yield from pile(slide.chips, (x + (to_x - x) * eased, y + (to_y - y) * eased))


@cache
def _chip(colour: Colour) -> tuple[tuple[Patch, int], ...]:
    edge = (colour[0] // 2, colour[1] // 2, colour[2] // 2)
    face = (Patch(22, 16, colour), Patch(16, 11, WHITE), Patch(13, 9, colour))
    return ((Patch(22, 16, edge), 3), *((shape, 0) for shape in face))
