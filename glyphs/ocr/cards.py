"""Reads a card's index without a sheet: the rank at the top left, and then its suit."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from glyphs.image.blobs import Blob, find_blobs
from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.image.lines import LUMA
from glyphs.ocr.recogniser import recognise, spell
from glyphs.ocr.suits import read_suit
from glyphs.values.readings import BLANK, Reading, Way

_DIMMEST_PAPER = 95
_BRIGHT_PAPER = 200
_PAPER_SHARE = 0.25
_FAINTEST_INK = 0.4  # a pattern in grey felt is fainter
_SHORTEST_RANK = 7  # pixels
_SURE_RANK = 0.8
_RANKS = {rank: rank for rank in "23456789TJQKA"} | {"10": "T"}
_FULL_WIDTH = 0xFEE0  # from a Latin character to its form in East Asian writing
_ALIKE = {c: c + c.lower() + chr(ord(c) + _FULL_WIDTH) for c in "23456789TJQKA"}
_ALIKE |= {"1": "1lI|", "0": "0Oo"}


def shows_paper(crop: Pixels) -> bool:
    """A cheap test that every face passes."""
    return _paper(crop) is not None


def read_face(crop: Pixels) -> Reading:
    if (paper := _paper(crop)) is None:
        return BLANK
    for box, glyph in _possible_ranks(ink := _ink(crop, paper)):
        suit, likeness = read_suit(crop, ink, _suit_area(ink, box))
        if not suit:
            continue
        rank, probability = _read_rank(glyph, box.width)
        if rank:
            return Reading(rank + suit, min(probability, likeness), Way.RECOGNISER)
    is_printed = paper > _BRIGHT_PAPER and (ink > _FAINTEST_INK).sum() >= 2 * _SHORTEST_RANK
    return Reading(None, 0.0, Way.SHAPE) if is_printed else BLANK


def read_index(crop: Pixels) -> tuple[str | None, str | None]:
    """The rank and the suit, each if it can be read by itself."""
    rank = suit = None
    if (paper := _paper(crop)) is not None:
        for box, glyph in _possible_ranks(ink := _ink(crop, paper)):
            suit = suit or read_suit(crop, ink, _suit_area(ink, box))[0]
            rank = rank or _read_rank(glyph, box.width)[0]
    return rank, suit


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
    shares = marked.mean(axis=1)
    top, bottom = int(np.argmax(shares < 0.6)), len(ink) - int(np.argmax(shares[::-1] < 0.95))
    ink[:top] = ink[bottom:] = ink[:, marked[top:].mean(axis=0) > 0.93] = 0
    return ink


def _possible_ranks(ink: Floats) -> Iterator[tuple[Box, bytes]]:
    """The first glyph from the top left, as a box and its grey pixels; cut more harshly each time,
    in case it touches something."""
    tried = set()
    for inked, trim in ((0.28, 0), (0.42, 0), (0.42, 2), (0.6, 1)):
        mask = ink > inked
        mask[:, :trim] = False
        labels, blobs = find_blobs(mask)
        glyphs = [blob for blob in blobs if _is_glyph(blob, len(ink))]
        if not glyphs:
            continue
        first = min(glyphs, key=lambda blob: blob.box.x + blob.box.y)
        parts = [first, *(blob for blob in glyphs if _make_ten(first.box, blob.box))]
        if (box := Box.around(part.box for part in parts)) in tried:
            continue
        tried.add(box)
        others = ~np.isin(labels[box.slices], [0, *(part.label for part in parts)])
        glyph = np.where(others, 0, ink[box.slices])
        if (full := np.quantile(glyph[glyph > inked], 0.8)) >= _FAINTEST_INK:
            yield box, (255 * (1 - np.minimum(glyph / full, 1))).astype(np.uint8).tobytes()


def _is_glyph(blob: Blob, room: int) -> bool:
    _, y, width, height = blob.box
    return (
        y > 0
        and _SHORTEST_RANK <= height < 0.8 * room
        and width < 1.6 * height
        and blob.area >= 0.9 * height
        and (blob.box.x > 0 or width > 0.4 * height)
    )


def _make_ten(one: Box, nought: Box) -> bool:
    size = one.height
    return (
        one.width < 0.7 * size
        and one.x < nought.x
        and -1 <= nought.x - one.right < 0.4 * size
        and abs(nought.y - one.y) + abs(nought.bottom - one.bottom) <= 0.2 * size
    )


def _suit_area(ink: Floats, rank: Box) -> Box:
    """Below the rank, or beside it if there is only paper below."""
    size = rank.height
    below = Box(rank.x + rank.width // 2 - size, rank.bottom, 2 * size, 2 * size)
    if (ink[Box(rank.x, rank.bottom + 1, rank.width, size).slices] > 0.3).sum() >= size:
        return below
    inked = ink[rank.y : rank.bottom, rank.right + 1 :].max(axis=0, initial=0) > 0.3
    middle = rank.right + 1 + int(np.argmax([*inked, True])) + size // 2
    return below._replace(x=middle - size, y=rank.y - size // 4)


@lru_cache(512)
def _read_rank(pixels: bytes, width: int) -> tuple[str | None, float]:
    """Where the recogniser doubts a lone character, it is shown a pair of them."""
    glyph = np.frombuffer(pixels, np.uint8).reshape(-1, width)
    above, beside = round(0.2 * len(glyph)), round(0.4 * len(glyph))
    cell = np.pad(glyph, ((above, above), (beside, beside)), constant_values=255)
    for copies in (1, 2):
        seen = [c.taken_as(_ALIKE) for c in recognise(np.tile(cell, copies), 1.3) if c.text != " "]
        text = spell(seen)
        rank = text[: len(text) // copies]
        if rank in _RANKS and text == copies * rank:
            probability = min(character.probability for character in seen)
            if probability >= _SURE_RANK:
                return _RANKS[rank], probability
    return None, 0.0
