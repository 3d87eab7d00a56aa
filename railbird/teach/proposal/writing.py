"""The lines of writing in a frame, and the places where writing recurs."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median_low
from typing import NamedTuple, TypeVar

from glyphs.amounts import Amount, currency_sign, parse_amount
from glyphs.geometry import Box, Pixels
from glyphs.lines import find_line
from glyphs.recogniser import detect_text, recognise, spell
from railbird.teach.draft import middle

T = TypeVar("T")

_SMALLEST = 11  # pixels, with the detector's margin


class Writing(NamedTuple):
    frame: int
    text: str
    box: Box
    """With the detector's loose margin."""
    tight: Box
    """From the first stroke to the last, and as high as the usual glyph."""

    @property
    def size(self) -> int:
        return self.tight.height

    @property
    def amount(self) -> Amount | None:
        return parse_amount(self.text)

    @property
    def sign(self) -> str | None:
        return currency_sign(self.text)


def find_writing(picture: Pixels, frame: int) -> list[Writing]:
    found = []
    for box in detect_text(picture):
        crop = picture[box.slices]
        if min(box[2:]) >= _SMALLEST and (text := spell(recognise(crop))):
            tight = box.grown(-3)
            if line := find_line(crop):
                strokes, (top, bottom) = Box.around(line.blobs), line.rows
                tight = Box(strokes.x, top, strokes.width, bottom - top)
                tight = tight.moved(box.x + line.box.x, box.y + line.box.y)
            found.append(Writing(frame, text, box, tight))
    return found


def by_place(things: Iterable[T], box_of: Callable[[T], Box]) -> list[list[T]]:
    """Those that lie on one line and overlap, the commonest place first."""
    places: list[list[T]] = []
    for thing in things:
        box = box_of(thing)
        for place in places:
            first = box_of(place[0])
            if box.overlaps(first) and abs((middle(box) - middle(first)).imag) < box.height / 2:
                place.append(thing)
                break
        else:
            places.append([thing])
    return sorted(places, key=len, reverse=True)


def usual(boxes: Sequence[Box]) -> Box:
    return Box(*map(median_low, zip(*boxes, strict=True)))


def line_box(writings: Sequence[Writing], left: float, right: float) -> Box:
    """Round all of them, with room for so many more glyph heights on each side."""
    span, line = Box.around(w.tight for w in writings), usual([w.tight for w in writings])
    pad, before = max(3, round(0.35 * line.height)), round(left * line.height)
    width = before + span.width + round(right * line.height)
    return Box(span.x - before, line.y - pad, width, line.height + 2 * pad)
