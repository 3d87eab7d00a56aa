"""The lines of text in a frame, and the places where text recurs."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median_low
from typing import NamedTuple, TypeVar

from glyphs.image.geometry import Box, Pixels
from glyphs.image.lines import find_line
from glyphs.ocr.recogniser import detect_text, recognise, spell
from glyphs.values.amounts import Amount, currency_sign, parse_amount
from railbird.teach.crops import clusters
from railbird.teach.draft import middle
from railbird.teach.examples import contrast

T = TypeVar("T")

_BARE = 45
_SMALLEST = 11  # pixels, with the detector's margin


class TextLine(NamedTuple):
    frame: int
    text: str
    box: Box
    """With the detector's loose margin."""
    tight: Box
    """From the first stroke to the last, and as high as the usual glyph."""
    is_crowded: tuple[bool, bool]
    """Whether something, such as chips, lies close on its left and on its right."""

    @property
    def size(self) -> int:
        return self.tight.height

    @property
    def amount(self) -> Amount | None:
        return parse_amount(self.text)

    @property
    def sign(self) -> str | None:
        return currency_sign(self.text)


def find_text_lines(picture: Pixels, frame: int) -> list[TextLine]:
    found = []
    for box in detect_text(picture):
        crop = picture[box.slices]
        if min(box[2:]) >= _SMALLEST and (text := spell(recognise(crop))):
            tight = box.grown(-3)
            if line := find_line(crop):
                strokes, (top, bottom) = Box.around(line.blobs), line.rows
                tight = Box(strokes.x, top, strokes.width, bottom - top)
                tight = tight.moved(box.x + line.box.x, box.y + line.box.y)
            found.append(TextLine(frame, text, box, tight, _crowding(picture, tight)))
    return found


def _crowding(picture: Pixels, line: Box) -> tuple[bool, bool]:
    size = line.height
    sides = (Box(x, line.y, size, size) for x in (line.x - 3 * size // 2, line.right + size // 2))
    left, right = (picture[side.slices] for side in sides)
    return bool(left.size and contrast(left) > _BARE), bool(right.size and contrast(right) > _BARE)


def by_place(things: Iterable[T], box_of: Callable[[T], Box]) -> list[list[T]]:
    """Those that lie on one line and overlap, the commonest place first."""

    def are_alike(one: T, other: T) -> bool:
        box, first = box_of(one), box_of(other)
        return box.overlaps(first) and abs((middle(box) - middle(first)).imag) < box.height / 2

    return sorted(clusters(things, are_alike), key=len, reverse=True)


def usual(boxes: Sequence[Box]) -> Box:
    return Box(*map(median_low, zip(*boxes, strict=True)))


def line_box(lines: Sequence[TextLine], room: float = 0, has_chips: bool = False) -> Box:
    """Round all of them, and wider by `room` pixels: away from the chips, or else both ways."""
    span, line = Box.around(w.tight for w in lines), usual([w.tight for w in lines])
    left, right = (sum(w.is_crowded[side] for w in lines) for side in (0, 1))
    before = room / 2 if left == right or not has_chips else room * (right > left)
    box = Box(span.x - round(before), line.y, span.width + round(room), line.height)
    return box.grown(max(3, round(0.35 * line.height)))
