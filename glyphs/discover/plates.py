"""Pairs names with stacks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from statistics import median
from typing import NamedTuple

from glyphs.discover.amounts import names_a_pot, stack_in
from glyphs.discover.scene import Text
from glyphs.discover.shapes import Part
from glyphs.image.geometry import Box
from glyphs.values.field_values import ENGLISH

_PAIRED = 0.95  # the odds that a name and a stack need together
_ALIKE = 0.35  # the same, for two lines that lie as a surer pair does
_ALONE, _POSSIBLE = 0.7, 0.3


class Plate(NamedTuple):
    """A seat's two lines. Either may hold a word instead, and the name may be covered."""

    name: Text | None
    stack: Text

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self if line)


def find_plates(texts: Sequence[Text]) -> list[Plate]:
    lines = [text for text in texts if text.odds(Part.NAME, Part.STACK) > 0.02]
    captions = [text.box.grown(2 * text.box.height) for text in texts if names_a_pot(text.text)]
    lines = [line for line in lines if not line.text.endswith(":")]
    lines = [line for line in lines if not any(map(line.box.overlaps, captions))]
    plates: list[Plate] = []
    for odds, name, stack in sorted(_pairs(lines), key=lambda pair: -pair[0]):
        is_wanted = odds >= _PAIRED or (odds >= _ALIKE and _is_like(plates, name, stack))
        if is_wanted and _is_apart(plates, name) and _is_apart(plates, stack):
            plates.append(Plate(name, stack))
    for line in lines:
        if line.odds(Part.STACK) >= _ALONE and _is_apart(plates, line):
            plates.append(Plate(None, line))
    amounts = [line for line in lines if stack_in(line.text) and _is_apart(_named(plates), line)]
    alone = [Plate(None, line) for line in amounts if line.odds(Part.STACK) >= _POSSIBLE]
    if len(alone) > max(1, len(_named(plates))):
        # At an anonymous table, stacks look much like bets, but they are all of one size.
        size, plates = (
            line_height(alone),
            [p for p in plates if not p.name or stack_in(p.stack.text)],
        )
        has_small_bets = any(
            t.odds(Part.BET) > _ALONE and t.box.height < 0.88 * size for t in texts
        )
        alike = (t for t in texts if stack_in(t.text) and abs(t.box.height / size - 1) < 0.12)
        for line in sorted(alike, key=lambda text: -len(text.text)):  # a seat's number is shorter
            is_field = has_small_bets and line.odds(Part.OTHER) < _ALIKE and len(line.text) > 1
            is_likely = is_field or line.odds(Part.STACK) >= _POSSIBLE
            if is_likely and _is_apart(plates, line):
                plates.append(Plate(None, line))
    return plates


def line_height(plates: Sequence[Plate]) -> float:
    """The measure of everything on a table: how high the digits of its stacks are."""
    return median(plate.stack.box.height for plate in plates)


@lru_cache(maxsize=8192)
def stands_for_chips(text: str) -> bool:
    return stack_in(text) is not None or ENGLISH.label(text) in ("all_in", "sitting_out")


def _named(plates: Sequence[Plate]) -> list[Plate]:
    return [plate for plate in plates if plate.name and stack_in(plate.stack.text)]


def _pairs(lines: Sequence[Text]) -> Iterator[tuple[float, Text, Text]]:
    for name, stack in product(lines, lines):
        one, other, size = name.box, stack.box, max(name.box.height, stack.box.height)
        across = max(other.x - one.right, one.x - other.right)
        down = abs(one.middle.imag - other.middle.imag)
        is_stacked = across < size and 0.9 * size < down < 3.6 * size
        is_in_line = down < 0.4 * size and 0 <= across < 11 * size
        if name is stack or not (is_stacked or is_in_line):
            continue
        if min(odds := _odds(name, stack)) >= _ALIKE or is_stacked:
            yield sum(odds) - 0.03 * down / size, name, stack


def _odds(name: Text, stack: Text) -> tuple[float, float]:
    """Which line is which is plainer from what they say, if they have been read."""
    are_amounts = stands_for_chips(name.text), stands_for_chips(stack.text)
    if stack_in(stack.text) and not stack_in(name.text):  # "All In" may stand for a name too
        are_amounts = False, True
    if are_amounts == (False, True):
        return name.odds(Part.NAME, Part.STACK), stack.odds(Part.NAME, Part.STACK)
    share = 0.5 if are_amounts == (True, False) else 1
    return share * name.odds(Part.NAME), share * stack.odds(Part.STACK)


def _is_apart(plates: Sequence[Plate], line: Text) -> bool:
    return not any(plate.box.grown(2 * line.box.height).overlaps(line.box) for plate in plates)


def _is_like(plates: Sequence[Plate], name: Text, stack: Text) -> bool:
    def shape(name: Text, stack: Text) -> tuple[float, ...]:
        return (stack.box.middle - name.box.middle).imag, name.box.height, stack.box.height

    ours, slack = shape(name, stack), 0.25 * stack.box.height
    others = (shape(plate.name, plate.stack) for plate in plates if plate.name)
    return any(all(abs(a - b) <= slack for a, b in zip(ours, o, strict=True)) for o in others)
