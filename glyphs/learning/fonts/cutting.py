"""Cuts a line into one piece for each character, when not all of its glyphs are known.

A piece is a learned glyph that fits, or any run of columns. The cheapest way through the line is
found by dynamic programming; costs are in glyphs, so leaving a whole glyph's ink out costs about 2.
"""

from math import log
from typing import NamedTuple, Self

import numpy as np

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.characters import lookalikes, usual_width
from glyphs.learning.fonts.matching import Match
from glyphs.learning.fonts.strip import INKED, MARGIN, PHASES, window
from glyphs.learning.fonts.typeface import Placed, Typeface

_UNEXPLAINED = 2.0
_UNKNOWN = 0.5
_IGNORING_A_GLYPH = 0.2  # for a run of columns, if its character has been learned
_LOOKALIKE, _OTHER = 0.05, 0.45  # for a learned glyph that is not the character said
_STRICTER = 3  # how much more the errors of such a glyph count
_LEFT_OUT, _MADE_UP = 0.45, 1.3  # for a character that the text lacks, or that the line does
_ODD_WIDTH = 0.6
_THROUGH_INK = 0.6  # for a cut as long as a capital is high
_BLANK_INSIDE = 0.3  # for each column
_OVERLAP = 0.03  # for each column
_WIDEST = 2.0  # of a capital's height


class Cut(NamedTuple):
    start: int
    stop: int
    placed: Placed | None
    letter: int | None
    """Its place in the text, unless that leaves it out."""

    @classmethod
    def of(cls, face: Typeface, placed: Placed, letter: int | None) -> Self:
        start = (placed.at + PHASES // 2) // PHASES + MARGIN
        return cls(start, start + face.glyphs[placed.glyph].width, placed, letter)


class _Pieces(NamedTuple):
    starts: np.ndarray
    stops: np.ndarray
    costs: np.ndarray
    candidates: np.ndarray


def cut(face: Typeface, found: Match, said: str) -> list[Cut]:
    sharp = found.strip.sharp
    inked = sharp.max(axis=1) >= INKED
    if not said or not inked.any():
        return []
    ink = np.square(np.maximum(sharp - INKED, 0)).sum(axis=1)
    skipped = np.append(0, np.cumsum(ink)) * _UNEXPLAINED * len(said) / max(ink.sum(), 1e-6)
    known, runs = _learned(face, found, len(said)), _runs(sharp, inked, face.rows.capital)
    starts, stops, costs, candidates = map(np.concatenate, zip(known, runs, strict=True))
    glyphs = found.candidates.glyphs[known.candidates]
    widths = np.log(runs.stops - runs.starts + 1)
    unit = inked.sum() / sum(map(usual_width, said))

    # Before and after each character of the text, there may be a learned glyph that it left out.
    left_out = np.append(_LEFT_OUT + _STRICTER * known.costs, np.full(len(widths), np.inf))
    unsaid = None, left_out, 0.0
    stages: list[tuple[int | None, np.ndarray, float]] = [unsaid]
    for index, character in enumerate(said):
        odd = np.square(widths - np.log(unit * usual_width(character) + 1))
        own = _ODD_WIDTH * odd + _IGNORING_A_GLYPH * (character in face.by_text)
        mistakes = _mistakes(face, character)[glyphs]
        mistakes += _STRICTER * known.costs * (mistakes > 0)
        stages += [(index, np.append(mistakes, own), _MADE_UP), unsaid]

    reached, steps = skipped, []
    for letter, prices, passing in stages:
        totals, passed = reached[starts] + costs + prices, reached + passing
        ended = np.full(len(skipped), np.inf)
        np.minimum.at(ended, stops, totals)
        taken = np.minimum.accumulate(ended - skipped) + skipped
        reached = np.minimum(taken, passed)
        steps.append((letter, totals, ended, taken < passed))

    cuts, column = [], len(sharp)
    for letter, totals, ended, is_taken in reversed(steps):
        if not is_taken[column]:
            continue
        stop = int((ended - skipped)[: column + 1].argmin())
        piece = int(np.where(stops == stop, totals, np.inf).argmin())
        column = int(starts[piece])
        if (index := candidates[piece]) < 0:
            cuts.append(Cut(column, stop, None, letter))
        else:
            glyph, place, _ = (int(part[index]) for part in found.candidates)
            cuts.append(Cut.of(face, Placed(glyph, place), letter))
    return cuts[::-1]


def _mistakes(face: Typeface, said: str) -> np.ndarray:
    prices = dict.fromkeys(lookalikes(said), _LOOKALIKE) | {said: 0.0}
    odd = (log(usual_width(glyph.text) / usual_width(said)) ** 2 for glyph in face.glyphs)
    return np.array(
        [prices.get(g.text, _OTHER + cost) for g, cost in zip(face.glyphs, odd, strict=True)]
    )


def _learned(face: Typeface, found: Match, count: int) -> _Pieces:
    """Each candidate, once for each number of columns by which its neighbour may overlap it."""
    glyphs, places, _ = found.candidates
    soft = found.strip.soft
    starts = (places + PHASES // 2) // PHASES + MARGIN
    stops = np.minimum(starts + face.widths[glyphs], len(soft))
    errors = np.zeros(len(glyphs))
    if len(glyphs):
        columns = (places // PHASES)[:, None] + np.arange(face.width)
        seen = window(soft, 0, len(soft) + face.width)[columns]
        wrong = np.square(seen - face.images[places % PHASES, glyphs]).sum(axis=2)
        errors = (wrong * ((columns >= starts[:, None]) & (columns < stops[:, None]))).sum(axis=1)
    costs = _UNEXPLAINED * errors * count / np.square(soft).sum()
    overlap, index = np.nonzero(starts + np.arange(MARGIN + 1)[:, None] < stops)
    return _Pieces(starts[index] + overlap, stops[index], costs[index] + _OVERLAP * overlap, index)


def _runs(sharp: Floats, inked: np.ndarray, capital: int) -> _Pieces:
    columns = np.flatnonzero(inked)
    length = columns - columns[:, None]
    first, last = np.nonzero((length >= 0) & (length < _WIDEST * capital))
    starts, stops = columns[first], columns[last] + 1
    crossing = np.append(0, np.minimum(sharp[1:], sharp[:-1]).sum(axis=1)) / capital
    blank = stops - starts - (last - first + 1)
    costs = _UNKNOWN + _THROUGH_INK * (crossing[starts] + crossing[stops]) + _BLANK_INSIDE * blank
    return _Pieces(starts, stops, costs, np.full(len(starts), -1))
