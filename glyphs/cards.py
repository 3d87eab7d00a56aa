"""Reads a card's index without a sheet: the rank at the top left, and then its suit."""

from functools import lru_cache

import numpy as np

from glyphs.blobs import find_blobs
from glyphs.geometry import Box, Floats, Pixels
from glyphs.lines import LUMA
from glyphs.reading import BLANK, Reading, Way
from glyphs.recogniser import recognise
from glyphs.suits import likenesses, suits_in

_DIMMEST_PAPER = 85
_BRIGHT_PAPER = 200
_PAPER_SHARE = 0.25
_SHORTEST_RANK = 7  # pixels
_SURE_RANK = 0.7
_SUIT_MATCH = 0.75
_SUIT_LEAD = 0.75  # the best suit's shortfall from a perfect match, as a share of its rival's
_RANKS = {rank: rank for rank in "23456789TJQKA"} | {"10": "T"}


def shows_paper(crop: Pixels) -> bool:
    """A cheap test that every face passes."""
    return _paper(crop) is not None


def read_face(crop: Pixels) -> Reading:
    if (paper := _paper(crop)) is None:
        return BLANK
    ink = _ink(crop, paper)
    if not (found := _find_rank(ink)):
        return Reading(None, 0.0, Way.SHAPE) if paper > _BRIGHT_PAPER else BLANK
    box, glyph = found
    colour = crop[box.slices][glyph > 0.7].mean(axis=0) * np.float32(255 / paper)
    suit, likeness = _read_suit(ink, box, suits_in(colour))
    if not suit:
        return Reading(None, likeness / 2, Way.SHAPE)
    rank, probability = _read_rank((255 * (1 - glyph)).astype(np.uint8).tobytes(), box.width)
    return Reading(rank and rank + suit, min(probability, likeness), Way.RECOGNISER)


def _paper(crop: Pixels) -> float | None:
    """The level of the card's white, which is grey when it is dimmed."""
    red, green, blue = crop.transpose(2, 0, 1)
    low, high = np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)
    pale = np.sort(low[(low >= _DIMMEST_PAPER) & (high - low <= 45)])
    if len(pale) < (enough := _PAPER_SHARE * low.size):
        return None
    level = float(pale[-int(enough / 2) - 1])
    return level if (pale > 0.82 * level).sum() >= enough else None


def _ink(crop: Pixels, paper: float) -> Floats:
    """How dark each pixel is, with what lies outside the card, and its outline, left out."""
    ink: Floats = np.clip(1 - crop @ LUMA / paper, 0, 1)
    marked = ink > 0.15
    ink[:, marked.mean(axis=0) > 0.9] = 0
    ink[marked.mean(axis=1) > 0.97] = 0
    return ink


def _find_rank(ink: Floats) -> tuple[Box, Floats] | None:
    """The rank's box, and its coverage there."""
    labels, blobs = find_blobs(ink > 0.28)
    glyphs = [
        blob
        for blob in blobs
        if blob.box.y > 0
        and _SHORTEST_RANK <= blob.box.height < 0.8 * len(ink)
        and blob.box.width < 1.6 * blob.box.height
        and blob.area > 1.2 * blob.box.height
    ]
    if not glyphs:
        return None
    first = min(glyphs, key=lambda blob: blob.box.x + blob.box.y)
    size = first.box.height
    seconds = [
        blob
        for blob in glyphs
        if blob is not first
        and first.box.width < 0.62 * size
        and -1 <= blob.box.x - first.box.right < 0.35 * size
        and abs(blob.box.y - first.box.y) + abs(blob.box.bottom - first.box.bottom) <= 0.2 * size
    ]
    parts = [first, *seconds[:1]]
    box = Box.around(part.box for part in parts)
    others = ~np.isin(labels[box.slices], [0, *(part.label for part in parts)])
    glyph = np.where(others, 0, ink[box.slices])
    return box, np.minimum(glyph / np.quantile(glyph[glyph > 0.28], 0.8), 1)


def _read_suit(ink: Floats, rank: Box, suits: str) -> tuple[str | None, float]:
    size = rank.height
    heights = range(max(6, size // 2), round(1.45 * size) + 1, max(1, size // 14))
    below = Box(rank.x + rank.width // 2 - size // 3, rank.bottom + size // 4, 2 * size // 3, size)
    beside = Box(rank.right + size // 4, rank.y + size // 4, size, size // 2)
    for centres in (below, beside):
        best, rival = likenesses(ink, suits, centres, heights)
        if best.score >= _SUIT_MATCH:
            leads = 1 - best.score <= _SUIT_LEAD * (1 - rival.score)
            return best.suit if leads else None, best.score
    return None, best.score


@lru_cache(512)
def _read_rank(pixels: bytes, width: int) -> tuple[str | None, float]:
    """The recogniser is poor at a lone character, so it is shown three of them."""
    glyph = np.frombuffer(pixels, np.uint8).reshape(-1, width)
    margin = len(glyph) // 3
    cell = np.pad(glyph, ((margin, margin), (margin // 2, margin // 2)), constant_values=255)
    characters = recognise(np.tile(cell, 3), 1.1, "0123456789TJQKA")
    text = "".join(character.text for character in characters)
    rank = text[: len(text) // 3]
    if text != 3 * rank or rank not in _RANKS:
        return None, 0.0
    probability = float(np.mean([character.probability for character in characters]))
    return _RANKS[rank] if probability >= _SURE_RANK else None, probability
