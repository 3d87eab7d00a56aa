"""Tells glyphs that look alike, such as `I` and `l`, by how far they push their neighbours.

The two differ by a seventh of a pixel in thickness, which video noise can hide, but by a third of
a pixel in advance, and that moves every later glyph of the line.
"""

from itertools import islice, pairwise, product
from math import prod
from typing import NamedTuple

import numpy as np

from glyphs.image.geometry import Floats
from glyphs.match.font import Font
from glyphs.match.text import Chain
from glyphs.values.lookalikes import oddities

_FINE = 32  # positions of the pen to a pixel
_KERNING_COST = 25.0  # in variances of the noise: for a gap that the advance does not explain
_ODDITY_COST = 12.0  # likewise: for an `l` where names mostly have an `I`
_CLEAR_LEAD = 25.0  # likewise: from which a spelling is sure
_MOST_SPELLINGS = 64


class Options(NamedTuple):
    """What may stand at one place of a line."""

    best: tuple[int, int]
    """The glyph that its own pixels favour, and its column."""
    starts: np.ndarray
    glyphs: np.ndarray
    costs: Floats
    """The squared error of every glyph of the font, at each of the starting columns."""


def choose_homoglyphs(places: list[Options], font: Font, noise: float) -> tuple[Chain, bool]:
    """The likeliest spelling, and whether its pixels alone set it clearly above the others."""
    texts = [_texts(place, font) for place in places]
    if all(len(options) == 1 for options in texts):
        return [place.best for place in places], True
    choices = [
        [_Choice(p, text, font) for text in each] for p, each in zip(places, texts, strict=True)
    ]
    lines = list(islice(product(*choices), _MOST_SPELLINGS))
    costs = np.array([_typeset(line, font, _KERNING_COST * noise**2) for line in lines]) / noise**2
    odd = np.array([oddities("".join(choice.text for choice in line)) for line in lines])
    best = int((costs + _ODDITY_COST * odd).argmin())
    is_clear = (costs < costs[best] + _CLEAR_LEAD).sum() == 1
    return [c.best for c in lines[best]], bool(is_clear) and len(lines) == prod(map(len, choices))


def _texts(place: Options, font: Font) -> list[str]:
    """The likeliest first."""
    order = place.costs[:, place.glyphs].min(axis=0).argsort(kind="stable")
    return list(dict.fromkeys(font.texts[place.glyphs[order]].tolist()))


class _Choice:
    """One character at one place, and what it costs at each position of the pen near there."""

    def __init__(self, place: Options, text: str, font: Font) -> None:
        self.text = text
        glyphs = place.glyphs[font.texts[place.glyphs] == text]
        costs = place.costs[:, glyphs]
        row, column = divmod(int(costs.argmin()), len(glyphs))
        self.best = int(glyphs[column]), int(place.starts[row])
        self.pen = place.best[1] + float(font.pens[place.best[0]])
        self.advance = float(font.advances[glyphs[0]])
        self.grid = round(self.pen * _FINE) + np.arange(-_FINE, _FINE)
        pens = np.add.outer(place.starts, font.pens[glyphs]).ravel()
        nearest = np.abs(np.subtract.outer((self.grid + 0.5) / _FINE, pens)).argmin(axis=1)
        self.costs = costs.ravel()[nearest]


def _typeset(line: tuple[_Choice, ...], font: Font, kerning_cost: float) -> float:
    """The least error with which these characters can be set, each one advance after the last."""
    totals = line[0].costs
    for before, choice in pairwise(line):
        spaces = max(0, round((choice.pen - before.pen - before.advance) / font.space))
        arrivals = before.grid + round((before.advance + spaces * font.space) * _FINE)
        in_step = np.interp(choice.grid, arrivals, totals, np.inf, np.inf)
        totals = choice.costs + np.minimum(in_step, totals.min() + kerning_cost)
    return float(totals.min())
