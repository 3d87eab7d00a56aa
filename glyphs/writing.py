"""Reads a line with the general recogniser, and refuses what it cannot stand behind.

The recogniser is sure of itself even when it drops a point or takes `$` for `5`. So figures count
only if it reads the same in two unlike pictures of the line, and the strokes bear it out.
"""

from collections.abc import Callable

import numpy as np

from glyphs.geometry import Floats
from glyphs.lines import Line
from glyphs.reading import Reading, Way
from glyphs.recogniser import Character, recognise, spell

_SURE = 0.9
_LIKELY = 0.6
_WRITING_SHARE = 0.55  # of the height that the recogniser is shown


def read_words(line: Line) -> Reading:
    """A name or a label."""
    characters = _look(line, line.coverage, 1.15)
    if _weakest(characters) < _SURE:
        characters = max(characters, _look(line, line.plain, 1.4), key=_weakest)
    return _reading(characters, _weakest(characters) >= 0.5)


def read_figures(line: Line, meaning: Callable[[str], str | None]) -> Reading:
    """An amount or a number, or a word in its place. Only its `meaning` need be agreed on."""
    first = _look(line, line.coverage, 1.0)
    if not any(character.text.isdigit() for character in first) and _weakest(first) >= _SURE:
        return _reading(first, True)
    looks = [first, _look(line, line.plain, 1.3)]
    values = {meaning(spell(look)) for look in looks}
    best = max(looks, key=_weakest_figure)
    agreed = len(values) == 1 and _weakest_figure(best) >= _LIKELY
    return _reading(best, agreed and not line.is_cut)


def _look(line: Line, ink: Floats, stretch: float) -> list[Character]:
    top, bottom = line.rows
    spare = (bottom - top) * (1 / _WRITING_SHARE - 1) / 2
    above, below = (max(0, round(spare - room)) for room in (top, len(ink) - bottom))
    side = (bottom - top) // 4
    page = np.pad(ink, ((above, below), (side, side)))
    characters = recognise((255 * (1 - page)).astype(np.uint8), stretch)
    return [character._replace(x=character.x - side) for character in characters]


def _reading(characters: list[Character], accepted: bool) -> Reading:
    text = spell(characters)
    return Reading(text if accepted and text else None, _weakest(characters), Way.RECOGNISER, text)


def _weakest(characters: list[Character]) -> float:
    return min((c.probability for c in characters if c.text != " "), default=0.0)


def _weakest_figure(characters: list[Character]) -> float:
    return _weakest([character for character in characters if character.text.isdigit()])
