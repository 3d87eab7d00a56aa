"""Reads a line of a known font that scaling or a video codec has blurred.

The font is blurred to match the line. Blur brings glyphs closer to one another, so a good match
is not enough: each glyph must also beat every other that could stand in its place.
"""

from typing import NamedTuple

import numpy as np

from glyphs.image.filters import blur
from glyphs.image.geometry import Colour, Floats, Pixels
from glyphs.image.ink import brightness_coverage, ink_coverage
from glyphs.match.font import Font
from glyphs.match.refinement import ChainRefiner
from glyphs.match.text import EXACT, FAINTEST_INK, Chain, LineMatcher
from glyphs.values.lookalikes import has_pieces, may_be_blurred_cyrillic
from glyphs.values.readings import BLANK, Reading

_SOFTNESSES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25)  # the share of a pixel that each neighbour gets
_FIRST_SOFTNESS = 0.05
_SAME_SOFTNESS = 0.06
_SMEARED = 0.035  # coverage
_READABLE = 0.68
_SURE = 0.72
_HOPELESS = 0.55
_SHRUNK = 0.1  # softness
_FEWEST_TO_MIX = 3  # glyphs
_DAMPING = 0.5
_CONTRASTS = (0.75, 1.6)  # of the profile's ink; fainter writing is fading or covered


def read_writing(crop: Pixels, ink: Colour, font: Font) -> Reading:
    """Read a crop that is as high as the font's cells, whether it is sharp or not."""
    sharp = ink_coverage(crop, ink)
    if sharp.max() < FAINTEST_INK:
        return BLANK
    matcher = LineMatcher(sharp, font)
    if exact := matcher.read_exactly():
        return exact
    coverage = brightness_coverage(crop, ink)
    if coverage is None:
        return matcher.read_tolerantly()
    # Where colour and brightness disagree about the ink, a codec has been at work.
    if np.abs(sharp - coverage.clip(0, 1))[sharp >= FAINTEST_INK].mean() < _SMEARED:
        reading = matcher.read_tolerantly()
        if reading.confidence >= EXACT:
            return reading
    return _read_blurred(coverage, font)


def _read_blurred(coverage: Floats, font: Font) -> Reading:
    fit, placed = _Fit(_FIRST_SOFTNESS, 1, coverage), []
    # Where letters part depends on the blur, and the blur is measured on the letters.
    for _ in range(2):
        assumed = fit.softness
        matcher = LineMatcher(fit.coverage.clip(0, 1), font.blurred(assumed))
        placed = matcher.best_chain(recheck=False)
        fit = _best_fit(coverage, font, placed)
        if not placed or abs(fit.softness - assumed) < _SAME_SOFTNESS:
            break
    if not placed or not _CONTRASTS[0] <= fit.contrast <= _CONTRASTS[1]:
        return Reading(None, 0.0)
    soft = font.blurred(fit.softness)
    line = ChainRefiner(LineMatcher(fit.coverage, soft), placed)
    line.improve()
    if line.confidence() < _HOPELESS:
        return Reading(None, line.confidence())
    proven = line.proven() if line.confidence() >= _READABLE else None
    if not proven and fit.softness >= _SHRUNK and len(line.placed) >= _FEWEST_TO_MIX:
        mixture = _row_mixture(LineMatcher(fit.coverage, soft), line.placed)
        line = ChainRefiner(LineMatcher(fit.coverage, soft.with_rows_mixed(mixture)), line.placed)
        line.improve()
        proven = line.proven() if line.confidence() >= _READABLE else None
    if not proven:
        return Reading(None, line.confidence())
    text = LineMatcher(coverage, font).spell([(glyph, at + 1) for glyph, at in proven.placed])
    is_foreign = has_pieces(text) or may_be_blurred_cyrillic(text)
    is_sure = proven.is_sure and line.confidence() >= _SURE and not is_foreign
    return Reading(text, line.confidence(), is_sure=is_sure)


def _row_mixture(matcher: LineMatcher, placed: Chain) -> Floats:
    """How each row borrows from its neighbours: shrinking blurs some rows more than others."""
    drawn, mixture = matcher.draw(placed), np.eye(matcher.font.height, dtype=np.float32)
    left = (matcher.ink - drawn) * matcher.visible[:, None]
    for row in range(len(mixture)):
        near = drawn[:, (rows := slice(max(0, row - 2), row + 3))]
        damped = near.T @ near + _DAMPING * np.eye(near.shape[1])
        mixture[rows, row] += np.linalg.solve(damped, near.T @ left[:, row])
    return mixture


class _Fit(NamedTuple):
    softness: float
    contrast: float
    coverage: Floats
    """With the contrast and the background taken out."""


def _best_fit(coverage: Floats, font: Font, placed: Chain) -> _Fit:
    matcher = LineMatcher(coverage, font.blurred(0))
    sharp, visible = matcher.draw(placed), matcher.visible > 0
    drawn = np.array([blur(sharp, softness)[visible].ravel() for softness in _SOFTNESSES])
    shapes, seen = drawn - drawn.mean(axis=1, keepdims=True), coverage.T.ravel()
    overlaps, energies = shapes @ seen, np.maximum(1e-3, np.square(shapes).sum(axis=1))
    best = int((overlaps / np.sqrt(energies)).argmax())
    contrast = max(0.1, float(overlaps[best] / energies[best]))
    background = float(seen.mean() - contrast * drawn[best].mean())
    return _Fit(_SOFTNESSES[best], contrast, (coverage - background) / contrast)
