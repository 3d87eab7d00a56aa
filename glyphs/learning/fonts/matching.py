"""Explains a line by learned glyphs alone.

The chain of glyphs that leaves the least squared error is drawn again. It counts only if no pixel
is further from the line than the typeface's tolerance, so that a character that was never learned
spoils the match instead of passing for its neighbour.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.strip import PHASES, Strip, baselines, window
from glyphs.learning.fonts.typeface import Placed, Typeface
from glyphs.match.text import best_path

_PRESENT = 0.75  # of a glyph's ink, for it to be a candidate
_LACKING = 0.3  # at any pixel of a candidate
_MOST_LOST = 0.12  # of a pixel's ink, where glyphs overlap
_MOST_CANDIDATES = 1500  # more fit only in a solid block, which is no writing
_CROWDING = 4  # what overlap costs beyond its squared error
_PRICE = 4  # of each glyph, in squared tolerances, so that `m` beats `rn`
_FULL = 0.8  # ink, beyond which all that overlaps may be lost
_ALIKE = 0.25  # by how much the ink of rivals for a place may differ
_RIGHT_BASELINE = 0.9  # of the ink explained
_HOPELESS = 0.5  # spare ink that no adjustment will mend
_DAMPING = np.diag([0.05, 0.05, 0.1, 0.1]).astype(np.float32)
_ADJUSTMENTS = np.array([0.3, 0.6, 0.3, 0.3], np.float32)


class Candidates(NamedTuple):
    """Glyphs whose ink is there, from left to right."""

    glyphs: np.ndarray
    places: np.ndarray
    gains: Floats
    """The squared error that each removes."""


class Match(NamedTuple):
    strip: Strip
    candidates: Candidates
    chain: list[Placed]
    share: float
    """Of the line's ink, how much the chain explains."""
    rest: Floats
    """What it does not."""
    is_exact: bool = False


def match(face: Typeface, coverage: Floats) -> Match:
    best = None
    for baseline in baselines(coverage)[: None if face.glyphs else 1]:
        strip = Strip.of(coverage, baseline, face.rows)
        found = _candidates(face, strip.soft)
        chain, gain = _best_chain(face, found)
        share = gain / max(float(np.square(strip.soft).sum()), 1e-6)
        if best is None or share > best.share + 0.1:
            best = Match(strip, found, chain, share, strip.soft)
        if best.share >= _RIGHT_BASELINE:
            break
    assert best is not None
    if not best.chain or not best.strip.is_whole:
        return best
    soft, drawn = best.strip.soft, face.draw(best.chain, best.strip.soft)
    if (soft - drawn).max() > _HOPELESS:
        return best
    refined, rest = refine(face, best.chain, soft, slice(None))
    chain = [placed for placed in refined if placed]
    is_exact = bool(chain and np.abs(residual(face, chain, rest)).max() <= face.tolerance)
    return best._replace(chain=chain, rest=rest, is_exact=is_exact)


def spell(face: Typeface, chain: Sequence[Placed]) -> str | None:
    """None if some gap may or may not be a space."""
    text = face.glyphs[chain[0].glyph].text
    for before, placed in pairwise(chain):
        is_space = face.is_space(face.room(before)[1], face.room(placed)[0])
        if is_space is None:
            return None
        text += " " * is_space + face.glyphs[placed.glyph].text
    return text


def refine(
    face: Typeface, chain: list[Placed], soft: Floats, columns: np.ndarray | slice
) -> tuple[list[Placed | None], Floats]:
    """The chain refined, and what it leaves of the line, adjusted to it over some columns."""
    drawn = face.draw(chain, soft)
    soft = _adjusted(soft, drawn, columns)
    rest = soft - drawn
    return [_rechosen(face, placed, rest) for placed in chain], rest


def residual(face: Typeface, chain: Sequence[Placed], rest: Floats) -> Floats:
    """What is left of a line, but for the ink that overlapping glyphs may lose."""
    drawn = face.draw(chain, rest)
    lost = np.minimum(drawn - face.strongest(chain, rest), _MOST_LOST + (drawn - _FULL).clip(0))
    return np.asarray(rest.clip(0) + (rest + lost.clip(0)).clip(None, 0))


def _adjusted(soft: Floats, drawn: Floats, columns: np.ndarray | slice) -> Floats:
    """Takes out what the whole line differs by: contrast, a fraction of a row, and sharpness."""
    padded = np.zeros((len(drawn) + 2, drawn.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = drawn
    up, down, left, right = padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1]
    ways = np.array([drawn, (up - down) / 2, up + down - 2 * drawn, left + right - 2 * drawn])
    seen = ways[:, columns].reshape(len(ways), -1)
    amounts = np.linalg.solve(seen @ seen.T + _DAMPING, seen @ (soft - drawn)[columns].ravel())
    amounts = amounts.clip(-_ADJUSTMENTS, _ADJUSTMENTS)
    return np.asarray((soft - np.tensordot(amounts[1:], ways[1:], 1)) / (1 + amounts[0]))


def _rechosen(face: Typeface, placed: Placed, rest: Floats) -> Placed | None:
    """Neighbours sway the choice of a glyph and its place. Without them it is made again."""
    column = placed.at // PHASES
    around = rest[column : column + len(face.glyphs[placed.glyph].image)]
    if np.abs(around).max(initial=0) < face.tolerance / 2:
        return placed
    face.add(rest, placed)
    first = max(0, column - 1)
    seen = np.array([window(rest, first + step, face.width).ravel() for step in range(3)])
    energies = face.energies[0]
    rivals = np.flatnonzero(
        (np.abs(energies / energies[placed.glyph] - 1) < _ALIKE)
        & (np.abs(face.widths - face.widths[placed.glyph]) <= 1)
    )
    gains = 2 * face.flat[:, rivals] @ seen.T - face.energies[:, rivals, None]
    if gains.max() <= 0:
        return None
    phase, rival, step = map(int, np.unravel_index(gains.argmax(), gains.shape))
    placed = Placed(int(rivals[rival]), (first + step) * PHASES + phase)
    face.add(rest, placed, -1)
    return placed


def _candidates(face: Typeface, soft: Floats) -> Candidates:
    if not face.glyphs:
        return Candidates(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32))
    phases, count, cell = face.flat.shape
    padded = window(soft, 0, len(soft) + face.width - 1).ravel()
    windows = np.ascontiguousarray(sliding_window_view(padded, cell)[:: face.rows.height])
    overlap = (windows @ face.flat.reshape(-1, cell).T).reshape(-1, phases, count)
    gains = (2 * overlap - face.energies).reshape(-1, count)
    wanted = (overlap >= _PRESENT * face.energies).reshape(-1, count)
    if not face.on_grid:
        # Beside a neighbour's ink, a thin glyph shows as a shoulder of the gain instead of a peak.
        bends = np.zeros_like(gains)
        bends[2:-2] = 2 * gains[2:-2] - gains[:-4] - gains[4:]
        wanted &= _peaks(gains) | _peaks(bends)
    places, glyphs = np.nonzero(wanted)
    lacking = face.flat[places % phases, glyphs] - windows[places // phases]
    there = lacking.max(axis=1, initial=0) <= _LACKING
    there &= there.sum() <= _MOST_CANDIDATES
    places, glyphs = places[there], glyphs[there]
    order = np.argsort(places * face.stride + face.bodies[0, glyphs])
    places, glyphs = places[order], glyphs[order]
    return Candidates(glyphs, places * face.stride, gains[places, glyphs])


def _peaks(values: Floats) -> np.ndarray:
    peaks = values > 0
    peaks[1:] &= values[1:] >= values[:-1]
    peaks[:-1] &= values[:-1] >= values[1:]
    return peaks


def _best_chain(face: Typeface, found: Candidates) -> tuple[list[Placed], float]:
    glyphs, places, gains = found
    if not len(glyphs):
        return [], 0
    gains = gains - _PRICE * face.tolerance**2
    apart = places[:, None] - places
    pairs = np.broadcast_arrays(glyphs, glyphs[:, None])
    first, second = np.where(apart >= 0, pairs, pairs[::-1])
    shared = face.shared[np.minimum(np.abs(apart), len(face.shared) - 1), first, second]
    # Only neighbours are weighed, so a speck wedged between two glyphs could hide their overlap.
    least = np.minimum.outer(face.energies[0, glyphs], face.energies[0, glyphs])
    links = gains[:, None] - shared * (2 + _CROWDING * shared / least)
    starts, stops = places + face.bodies[:, glyphs]
    links[starts[:, None] < stops] = -np.inf
    path, gain = best_path(gains, links)
    return [Placed(int(glyphs[index]), int(places[index])) for index in path], gain
