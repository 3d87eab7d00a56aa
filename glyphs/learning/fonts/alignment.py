"""Shares out a line's ink among the characters of a text that is said to be written there."""

from typing import NamedTuple

import numpy as np

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.cutting import Cut, cut
from glyphs.learning.fonts.matching import match, refine, residual
from glyphs.learning.fonts.strip import MARGIN, PHASES, Strip, moved, soften, span, window
from glyphs.learning.fonts.typeface import STRICT, Placed, Typeface

_CLAIM_BESIDE = 0.5  # against 1 within its own columns


class Slot(NamedTuple):
    """The place of one character in a line."""

    said: str
    """The character that the text has here; empty if it leaves this glyph out."""
    after_space: bool
    """According to the text."""
    known: str
    """The learned glyph that fits best, if any comes close."""
    error: float
    """Of that glyph, at its worst pixel."""
    worst: float
    """As `error`, with the ink that may be its neighbours'."""
    fits: bool
    image: Floats
    """The line without its other glyphs, in the learned glyph's own frame if there is one."""
    left: float
    right: float


class Alignment(NamedTuple):
    slots: list[Slot]
    leftover: float = 0
    """The strongest ink that belongs to no slot."""


def align(face: Typeface, coverage: Floats, text: str) -> Alignment:
    found = match(face, coverage)
    letters = [(letter, not at) for word in text.split() for at, letter in enumerate(word)]
    said = "".join(letter for letter, _ in letters)
    sharp, _, is_whole = found.strip
    if found.is_exact and len(found.chain) == len(said):
        cuts = [Cut.of(face, placed, at) for at, placed in enumerate(found.chain)]
        rest = found.rest
    else:
        cuts, rest = _refined(face, cut(face, found, said), found.strip)

    spare = rest - _guesses(cuts, sharp)
    rest = residual(face, [part.placed for part in cuts if part.placed], rest)
    # Were neighbours each to take all that is left between them, both would overshoot.
    claims = np.zeros((len(cuts), len(rest), 1), np.float32)
    for claim, part in zip(claims, cuts, strict=True):
        claim[max(0, part.start - MARGIN + 1) : part.stop + MARGIN - 1] = _CLAIM_BESIDE
        claim[part.start : part.stop] = 1
    total = claims.sum(axis=0)
    slots = []
    for at, (start, stop, placed, place) in enumerate(cuts):
        letter = ("", False) if place is None else letters[place]
        share = spare * (claims[at] / np.maximum(total, 1e-6))
        if placed:
            slots.append(_known(face, placed, letter, _errors(rest, cuts, at), share))
        elif place is not None:
            slots.append(_unknown(letter, start, sharp[start:stop], share))
    return Alignment(slots, float((rest * (total == 0)).max()) if is_whole else 1)


def _refined(face: Typeface, cuts: list[Cut], strip: Strip) -> tuple[list[Cut], Floats]:
    """The learned glyphs in their exact places, and the line without them."""
    columns = np.zeros(len(strip.soft), bool)
    for part in sorted(cuts, key=lambda part: not part.placed):
        columns[part.start - 1 : part.stop + 1] = bool(part.placed)
    guesses = _guesses(cuts, strip.sharp)
    chain = [part.placed for part in cuts if part.placed]
    refined, rest = refine(face, chain, strip.soft - guesses, columns)
    placings = [refined.pop(0) if part.placed else None for part in cuts]
    return [
        Cut.of(face, placed, part.letter) if placed else part._replace(placed=None)
        for part, placed in zip(cuts, placings, strict=True)
    ], rest + guesses


def _guesses(cuts: list[Cut], sharp: Floats) -> Floats:
    """Until a glyph is learned, the columns that it was given are the best picture of it."""
    guesses = np.zeros_like(sharp)
    for part in cuts:
        if not part.placed:
            guesses[part.start : part.stop] = sharp[part.start : part.stop]
    return soften(guesses)


def _errors(rest: Floats, cuts: list[Cut], at: int) -> tuple[float, float]:
    """Ink that a glyph lacks always counts; spare ink only where it cannot be a neighbour's."""
    start, stop = cuts[at][:2]
    first = max(start - 1, cuts[at - 1].stop + 1 if at else 0)
    last = min(stop + 1, cuts[at + 1].start - 1 if at + 1 < len(cuts) else len(rest))
    error = max(-rest[start:stop].min(initial=0), rest[first:last].max(initial=0))
    return float(error), float(np.abs(rest[start - 1 : stop + 1]).max(initial=0))


def _known(
    face: Typeface,
    placed: Placed,
    letter: tuple[str, bool],
    errors: tuple[float, float],
    spare: Floats,
) -> Slot:
    glyph, (column, phase) = face.glyphs[placed.glyph], divmod(placed.at, PHASES)
    image = glyph.image + moved(window(spare, column, len(glyph.image)), -phase)
    is_doubted = letter[0] and letter[0] not in face.by_text
    fits = errors[0] <= face.tolerance * (STRICT if is_doubted else 1)
    return Slot(*letter, glyph.text, *errors, fits, image, *face.edges(placed))


def _unknown(letter: tuple[str, bool], start: int, sharp: Floats, spare: Floats) -> Slot:
    width = len(sharp) + 2 * MARGIN
    image = soften(window(sharp, -MARGIN, width)) + window(spare, start - MARGIN, width)
    core = span(image)
    left = start - MARGIN + core.start
    return Slot(*letter, "", 1, 1, False, image, left, left + len(core))
