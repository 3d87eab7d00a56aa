"""Measures how a typeface spaces its glyphs, so that a space can be told from a wide gap."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from glyphs.learning.fonts.alignment import Slot
from glyphs.learning.fonts.typeface import Typeface

_USUAL_SPACE = 0.38  # of a capital's height
_NARROWEST_SPACE = 0.1
_DEVIATIONS = 4  # of the gaps that are too wide; kerning makes others too narrow
_CAUTION = 0.3  # as if each bearing had been measured as 0 this often


def spaced(face: Typeface, lines: Sequence[Sequence[Slot]]) -> Typeface:
    """A gap is the bearing after one glyph plus that before the next: least squares parts them."""
    index = {glyph.text: at for at, glyph in enumerate(face.glyphs)}
    pairs = [
        (index[first.known], len(index) + index[second.known], second.left - first.right, spaced)
        for slots in lines
        for first, second in pairwise(slots)
        if first.known in index and second.known in index
        for spaced in [second.after_space]
    ]
    space = _USUAL_SPACE * face.rows.capital
    if all(pair[3] for pair in pairs):
        return replace(face, gap=1, space=space)
    firsts, seconds, gaps, said = map(np.array, zip(*pairs, strict=True))
    gap = float(np.median(gaps[~said]))
    # One more term, shared by all, lets bearings go with width.
    spread = np.tile(face.widths - face.widths.mean(), 2)
    terms = np.zeros((len(pairs), len(spread) + 1))
    terms[np.arange(len(pairs)), firsts] = terms[np.arange(len(pairs)), seconds] = 1
    terms[:, -1] = spread[firsts] + spread[seconds]
    close = ~said & (gaps - gap < 1.5 * space)
    for _ in range(2):  # the second time without the spaces that the texts missed
        normal = terms[close].T @ terms[close] + _CAUTION * np.eye(terms.shape[1])
        bearings = np.linalg.solve(normal, terms[close].T @ (gaps[close] - gap))
        extra = gaps - gap - terms @ bearings
        close = extra < np.where(said, 0.3, 0.6) * space
    if len(wide := extra[said & (extra > _NARROWEST_SPACE * face.rows.capital)]):
        space = float(np.median(np.append(wide, space)))
    jitter = _DEVIATIONS * float(np.sqrt(np.mean(np.square(extra[close].clip(0))) * 2))
    slope = float(bearings[-1])
    after, before = (bearings[:-1] + slope * spread).round(2).reshape(2, -1).tolist()
    glyphs = [g._replace(bearings=(before[at], after[at])) for at, g in enumerate(face.glyphs)]
    trend = -slope * float(face.widths.mean()), slope
    return replace(face, glyphs=glyphs, gap=gap, space=space, jitter=jitter, trend=trend)
