"""Finds poker tables of any design in a picture, by their seats. No writing is read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from glyphs.discover.parts import PartMap, usual_scale
from glyphs.discover.plates import Plate, find_plates, line_height
from glyphs.discover.shapes import Part
from glyphs.discover.writing import unread
from glyphs.image.geometry import Box, Pixels, bounds

_SMALLEST = 200  # pixels each way
_ZOOMS = 1, 1.7, 2.8
_LARGEST_SCALE = 1.3
_BEST_LINE = 7.5  # pixels, as the network is shown them
_MOST_ZOOM = 1.5
_SURE = 0.7
# In heights of a line:
_APART = 35  # the middles of two tables
_AROUND = 14  # what lies beyond the plates
_LEAST_SIZE = 100, 70
_MOST_OF_IT = 0.4


class TableArea(NamedTuple):
    box: Box
    plates: list[Plate]
    has_cards: bool


def find_areas(picture: Pixels) -> list[TableArea]:
    """The one with the most seats first. A table that is only part of the picture needs a zoom."""
    best: list[TableArea] = []
    for zoom in _ZOOMS if min(picture.shape[:2]) >= _SMALLEST else ():
        if (scale := zoom * usual_scale(picture)) > _LARGEST_SCALE and zoom > 1:
            break
        areas = [*_areas(PartMap(picture, scale), bounds(picture))]
        best = max(best, areas, key=lambda found: sum(len(area.plates) for area in found))
        if best and line_height(best[0].plates) * scale >= 0.7 * _BEST_LINE:
            break
    return sorted(best, key=lambda area: -len(area.plates))


def scanning_scale(table: Pixels, line: float) -> float:
    """Small writing is worth a closer look, though the cost grows with the area."""
    usual = usual_scale(table)
    return min(max(usual, _BEST_LINE / line), _MOST_ZOOM * usual)


def _areas(parts: PartMap, frame: Box) -> Iterator[TableArea]:
    texts = [unread(line) for line in parts.lines()]
    cards = [
        p.box for part in (Part.BACK, Part.RANK) for p in parts.patches(part) if p.odds > _SURE
    ]
    found = find_plates(texts)
    plates = [plate for plate in found if plate.name]
    if cards and len(found) > max(2, 2 * len(plates)):  # an anonymous table
        plates = found
    if len(plates) < 2:
        return
    line, middles = line_height(plates), list[complex]()
    for text in sorted(texts, key=lambda text: -text.odds(Part.TOTAL, Part.POT)):
        is_apart = all(abs(text.box.middle - other) > _APART * line for other in middles)
        if text.odds(Part.TOTAL, Part.POT) >= _SURE and is_apart:
            middles.append(text.box.middle)
    groups = _shared_out(plates, middles)
    if len(groups) < 2 or any(_surrounds(own, at) < 2 for at, own in groups.items()):
        groups = {middles[0] if middles else Box.around(p.box for p in plates).middle: plates}
    for middle, own in groups.items():
        box = Box.around(plate.box for plate in own).grown(round(_AROUND * line))
        if len(groups) == 1:  # with room for the seats that are empty now
            width, height = (round(side * line) for side in _LEAST_SIZE)
            x, y = round(middle.real - width / 2), round(middle.imag - height / 2)
            box = Box.around([box, Box(x, y, width, height)]).clipped(frame)
            box = frame if box.area > _MOST_OF_IT * frame.area else box
        yield TableArea(box.clipped(frame), own, any(map(box.overlaps, cards)))


def _shared_out(plates: Sequence[Plate], middles: Sequence[complex]) -> dict[complex, list[Plate]]:
    def distance(plate: Plate, middle: complex) -> float:
        way = plate.box.middle - middle
        return abs(complex(way.real, 1.4 * way.imag))  # tables are wider than they are high

    groups: dict[complex, list[Plate]] = {middle: [] for middle in middles}
    for plate in plates if middles else ():
        groups[min(middles, key=lambda middle: distance(plate, middle))].append(plate)
    return {middle: own for middle, own in groups.items() if own}


def _surrounds(plates: Sequence[Plate], middle: complex) -> int:
    """How many plates there are, if the point lies among them."""
    box = Box.around(plate.box for plate in plates)
    return len(plates) * (box.gap_to(middle) < 8 * line_height(plates))
