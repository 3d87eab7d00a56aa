"""Reads one line of text.

Two ways propose glyphs. The fast one splits the line at blank columns and looks each shape up in a
hash table, which does in one step what a trie over pixel columns does in many; a shape that it
does not know is taken apart from the left. The tolerant one finds the chain of glyphs that explains
the most ink, and copes with letters that overlap or blur.
Either proposal is drawn again and compared with the pixels; that comparison is the confidence.
"""

import re
from functools import cached_property
from math import sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glyphs.image.geometry import Floats
from glyphs.match.font import RARE_GLYPH_COST, SOLID, Font
from glyphs.values.lookalikes import CUT_SHORT
from glyphs.values.readings import Reading

EXACT = 0.95
"""Confidence at which a looked-up line is taken as it is."""
READABLE = 0.75

FAINTEST_INK = 0.3
_OVERHANG = 2  # columns of a first glyph that the edge of its field may hide
KERNING = 0.6  # of a space: how much closer than its advance a glyph may stand
_SHARED_INK_COST = 5  # 2 is the squared error; more keeps specks from hiding inside letters
_CANDIDATES_PER_COLUMN = 8
_WHOLLY_THERE = 0.97  # of a glyph's ink
_INKED = re.compile(b"\x01+")
_NEGLIGIBLE = 0.05  # squared error
_MISMATCH_SPAN = np.ones(6, np.float32)  # columns; about one glyph

Chain = list[tuple[int, int]]
"""Glyphs as (index in the font, column)."""


def confidence_from(errors: Floats, font: Font) -> float:
    """Confidence, from each column's squared error at the worst spot: one bad letter lowers it."""
    worst = float(np.correlate(errors, _MISMATCH_SPAN, "full").max())
    return max(0.0, 1 - sqrt(worst / font.typical_energy))


def best_path(gains: Floats, links: Floats) -> tuple[list[int], float]:
    """The ascending indices that gain most, and how much.

    The first one gains `gains[first]`, and each further one `links[it, the one before]`.
    """
    totals, previous = gains.copy(), [-1] * len(gains)
    for index in range(1, len(gains)):
        through = totals[:index] + links[index, :index]
        if through[best := int(through.argmax())] > totals[index]:
            totals[index], previous[index] = through[best], best
    path = [int(totals.argmax())]
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    return path[::-1], float(totals.max())


class LineMatcher:
    """A line's ink, and the ways of explaining it with a font."""

    def __init__(self, coverage: Floats, font: Font) -> None:
        self.font = font
        self.end = _OVERHANG + coverage.shape[1]
        self.ink = np.zeros((self.end + font.width, font.height), np.float32)
        """Column by column, with room for glyphs that hang over either edge."""
        self.ink[_OVERHANG : self.end] = coverage.T

    @cached_property
    def visible(self) -> Floats:
        visible = np.zeros(len(self.ink), np.float32)
        visible[_OVERHANG : self.end] = 1
        return visible

    def read_exactly(self) -> Reading | None:
        """None unless the line is drawn just as the sheet has it."""
        placed = self._look_up()
        if placed and (confidence := self.confidence(placed)) >= EXACT:
            return Reading(self.spell(placed), confidence, is_sure=True)
        return None

    def read_tolerantly(self) -> Reading:
        placed = self.best_chain()
        confidence = self.confidence(placed)
        text = self.spell(placed) if placed and confidence >= READABLE else None
        return Reading(text, confidence, is_sure=confidence >= EXACT)

    def best_chain(self, recheck: bool = True) -> Chain:
        """Minimise the squared error; a glyph interacts only with its neighbours in the chain."""
        font = self.font
        if self.ink.max() < FAINTEST_INK:
            return []
        glyphs, starts, gains = self._candidates()
        if not len(glyphs):
            return []
        drawn = np.zeros((len(glyphs), *self.ink.shape), np.float32)
        spans = starts[:, None] + np.arange(font.width)
        drawn[np.arange(len(glyphs))[:, None], spans] = font.columns[glyphs]
        flat = drawn[:, _OVERHANG : self.end].reshape(len(glyphs), -1)
        links = gains[:, None] - _SHARED_INK_COST * (flat @ flat.T)
        pens = starts + font.pens[glyphs]
        too_close = pens + font.advances[glyphs] - KERNING * font.space > pens[:, None]
        links[too_close | (starts >= starts[:, None])] = -np.inf
        candidates = list(zip(glyphs.tolist(), starts.tolist(), strict=True))
        chain = [candidates[index] for index in best_path(gains, links)[0]]
        return self._recheck(chain, candidates) if recheck else chain

    def confidence(self, placed: Chain) -> float:
        return confidence_from(self._error(placed), self.font)

    def draw(self, placed: Chain) -> Floats:
        """The glyphs' ink, added up."""
        drawn = np.zeros_like(self.ink)
        for glyph, start in placed:
            drawn[start : start + self.font.width] += self.font.columns[glyph]
        return drawn

    def spell(self, placed: Chain) -> str:
        text, pen = "", None
        for index, start in placed:
            glyph = self.font.glyphs[index]
            if start + glyph.image.shape[1] >= self.end:
                return text + CUT_SHORT
            if pen is not None:
                text += " " * int((start + glyph.pen - pen) / self.font.space + 0.45)
            text += glyph.text
            pen = start + glyph.pen + glyph.advance
        return text

    def _error(self, placed: Chain) -> Floats:
        """For each column, how far the glyphs, drawn over one another, are from the line."""
        clear = np.ones(self.ink.shape, np.float32)
        for glyph, start in placed:
            part = clear[start : start + self.font.width]
            part *= self.font.transparency[glyph]
        clear += self.ink
        clear -= 1
        clear[:_OVERHANG] = clear[self.end :] = 0
        return np.asarray(np.vecdot(clear, clear))

    def _recheck(self, placed: Chain, candidates: Chain) -> Chain:
        """The chain avoids accents that overlap a neighbour, so weigh them again, as drawn."""
        error = self._error(placed)
        for place, (_, start) in enumerate(placed):
            if error[start : start + self.font.width].sum() < _NEGLIGIBLE:
                continue
            for option in (option for option in candidates if abs(option[1] - start) <= _OVERHANG):
                other = self._error([*placed[:place], option, *placed[place + 1 :]])
                if other.sum() < error.sum() - RARE_GLYPH_COST:
                    placed[place], error = option, other
        return placed

    def _look_up(self) -> Chain | None:
        height = self.font.height
        solid = self.ink >= SOLID
        bits = solid.tobytes()
        placed: Chain = []
        for run in _INKED.finditer(np.logical_or.reduce(solid, axis=1).tobytes()):
            start, stop = run.span()
            owners = self.font.shapes.get(bits[start * height : stop * height], ())
            options = [(glyph, start - lead) for glyph, lead in owners if lead <= start]
            if options:
                placed.append(options[0] if len(options) == 1 else max(options, key=self._gain))
            elif parts := self._take_apart(start, stop):
                placed += parts
            else:
                return None
        return placed

    def _gain(self, option: tuple[int, int]) -> float:
        glyph, start = option
        overlap = np.vdot(self.font.columns[glyph], self.ink[start : start + self.font.width])
        return 2 * float(overlap) - float(self.font.costs[glyph])

    def _take_apart(self, start: int, stop: int) -> Chain | None:
        """Letters that touch: remove the one that explains most at the left, again and again."""
        font, left = self.font, self.ink.copy()
        placed: Chain = []
        images, earliest_pen = font.columns.reshape(len(font.glyphs), -1), -np.inf
        while (column := (left[start:stop] >= SOLID).tobytes().find(1)) >= 0:
            start += column // font.height
            # A glyph's first column may be too faint to count as solid.
            starts = range(start - _OVERHANG, start + 1)
            overlaps = np.array([left[at : at + font.width].ravel() for at in starts]) @ images.T
            gains = 2 * overlaps - font.costs
            gains[overlaps < _WHOLLY_THERE * font.energies] = 0
            shift, glyph = divmod(int(gains.argmax()), len(images))
            if gains[shift, glyph] <= 0:
                return None
            at = starts[shift]
            # Only the tolerant way can weigh a ligature against the letters that it joins.
            if at + font.pens[glyph] < earliest_pen or font.glyphs[glyph].is_ligature:
                return None
            earliest_pen = at + font.pens[glyph] + font.advances[glyph] - KERNING * font.space
            placed.append((glyph, at))
            left[at : at + font.width] -= font.columns[glyph]
        return placed

    def _candidates(self) -> tuple[np.ndarray, np.ndarray, Floats]:
        """The likeliest glyphs to start at each column, in order, with the error each removes."""
        font = self.font
        inked = np.flatnonzero(self.ink.max(axis=1) >= FAINTEST_INK)
        first, last = max(0, inked[0] - _OVERHANG - 1), inked[-1] + 1
        cell = font.width * font.height
        windows = sliding_window_view(self.ink.ravel(), cell)[:: font.height][first:last].copy()
        shown = sliding_window_view(self.visible, font.width)[first:last]
        images = font.columns.reshape(len(font.glyphs), cell)
        overlap = windows @ images.T
        energy = shown @ font.column_energy.T
        rows, glyphs = np.nonzero(overlap > 0.8 * energy + 0.05)
        gains = (2 * overlap - energy)[rows, glyphs] - RARE_GLYPH_COST * font.is_rare[glyphs]

        # Ink that a glyph needs and the line lacks counts against it far more than spare ink,
        # which may be a neighbour's.
        lacking = images[glyphs]
        lacking -= windows[rows]
        lacking = np.maximum(lacking, 0, out=lacking).reshape(len(rows), font.width, font.height)
        merit = gains - 8 * np.einsum("rwh,rwh,rw->r", lacking, lacking, shown[rows])
        order = np.lexsort((-merit, rows))
        place = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
        kept = order[(place < _CANDIDATES_PER_COLUMN) & (merit[order] > 0)]
        return glyphs[kept], rows[kept] + first, gains[kept]
