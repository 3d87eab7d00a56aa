"""Reads a line with a typeface: by itself, or by correcting what the recogniser made of it."""

import re
from itertools import pairwise
from math import inf

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.alignment import Alignment, Slot
from glyphs.learning.fonts.characters import MAYBE_AN_I, PAIRS, lookalikes, neighbours
from glyphs.learning.fonts.matching import match, residual, spell
from glyphs.learning.fonts.strip import overlaid
from glyphs.learning.fonts.typeface import STRICT, WELL_KNOWN, Placed, Typeface
from glyphs.values.readings import Reading

REFUTED = Reading(None, 0)

_CLEARLY = 1.5  # tolerances, from which a mismatch is no accident
_UNKNOWN_BEARING = {True: 0.15, False: 0.4}  # in spaces, of a letter and of a sign
_GROSS = 0.3  # an error that no noise explains
_HAIRLINE = 0.45  # a stroke this faint may be missing from the examples of a glyph
_AMENDED = 0.9
_LIGATURE = re.compile("f[filt]")


def read_alone(face: Typeface, coverage: Floats) -> Reading | None:
    found = match(face, coverage)
    if not found.is_exact:
        return None
    if any(_may_be_one(face, *two) for two in pairwise(found.chain)):
        return None
    text, wrong = spell(face, found.chain), abs(residual(face, found.chain, found.rest))
    if not text or any(_is_doubtful(face, placed, wrong) for placed in found.chain):
        return None
    if "I" not in face.by_text and MAYBE_AN_I.search(text):
        return None
    return Reading(text, 1 - float(wrong.max()), is_sure=set(text) <= {" ", *face.alphabet})


def amend(face: Typeface, aligned: Alignment, is_sure: bool) -> Reading | None:
    """Unreadable if the glyphs refute the text; None if they cannot tell.

    `is_sure` says whether the text may be believed where no glyph knows better.
    """
    slots, leftover = aligned
    characters = [_character(face, slots, at) for at in range(len(slots))]
    if not all(characters) or leftover > _GROSS:
        return REFUTED if face.is_steady else None
    if not is_sure and not all(slot.known for slot in slots):
        return None
    text, end, doubt_before = "", 0.0, 0.0
    for slot, character in zip(slots, filter(None, characters), strict=True):
        if slot.fits:
            (before, after), doubt = face.by_text[slot.known].bearings, 0.0
        else:
            before, after = face.likely_bearings(slot.right - slot.left)
            doubt = (
                _UNKNOWN_BEARING[character.isalnum()] if face.is_steady and not slot.known else inf
            )
        is_space = face.is_space(end, slot.left - before, doubt_before + doubt)
        text += " " * bool(text and (slot.after_space if is_space is None else is_space))
        text, end, doubt_before = text + character, slot.right + after, doubt
    return Reading(text, _AMENDED)


def refutes_figures(face: Typeface, aligned: Alignment) -> bool:
    """Whether a digit is plainly not the one said, as when a chip lies on it."""
    return face.is_steady and any(
        slot.known != slot.said or slot.error > _GROSS
        for slot in aligned.slots
        if slot.said.isdigit() and slot.said in face.by_text
    )


def is_familiar(face: Typeface, slots: list[Slot]) -> bool:
    """Whether a line is in this typeface: half of it fits, or all of it that could."""
    fitting = [slot.known for slot in slots if slot.fits]
    if fitting and 2 * len(fitting) >= len(slots):
        return True
    return len(set(fitting)) >= 2 and all(s.fits for s in slots if s.said in face.by_text)


def _may_be_one(face: Typeface, first: Placed, second: Placed) -> bool:
    if not (text := PAIRS.get(face.glyphs[first.glyph].text + face.glyphs[second.glyph].text)):
        return False
    one = face.by_text.get(text)
    return not one or face.edges(second)[1] - face.edges(first)[0] <= one.width + 1


def _is_doubtful(face: Typeface, placed: Placed, wrong: Floats) -> bool:
    glyph, (left, right) = face.glyphs[placed.glyph], face.edges(placed)
    has_unknown_rival = any(other not in face.by_text for other in neighbours(glyph.text))
    error = wrong[int(left) : int(right) + 1].max(initial=0)
    return bool(glyph.homoglyph or (has_unknown_rival and error > STRICT * face.tolerance))


def _may_be_said(face: Typeface, slots: list[Slot], at: int) -> bool:
    """Whether a glyph that fits leaves room for the look-alike that was said."""
    said, known = slots[at].said, slots[at].known
    if not said or known not in lookalikes(said):
        return False
    if said == face.by_text[known].homoglyph or (said in face.by_text and not face.is_steady):
        return True
    seen = "".join(slot.known if slot.fits else slot.said or "?" for slot in slots)
    return said == "I" and said not in face.by_text and bool(MAYBE_AN_I.match(seen, at))


def _only_lacks_ink(face: Typeface, slot: Slot) -> bool:
    """A hairline may be cleaned away with the background, so its absence proves nothing."""
    glyph, seen = overlaid([face.by_text[slot.said].image, slot.image], 1)[0][0]
    return bool((seen - glyph).max() <= _CLEARLY * face.tolerance)


def _character(face: Typeface, slots: list[Slot], at: int) -> str | None:
    slot, near = slots[at], slots[max(0, at - 1) : at + 2]
    said, known = slot.said, slot.known
    if slot.fits:
        return said if _may_be_said(face, slots, at) else known
    options: list[str] = [*said, *lookalikes(said)]
    if said in face.by_text and known in options and slot.error <= _CLEARLY * face.tolerance:
        return known
    is_joined = _LIGATURE.search("".join(other.said for other in near))
    if not face.is_steady or is_joined:
        return said
    is_slight = slot.error <= _GROSS
    others = (other for other in near if other is not slot and not other.fits)
    if any(is_slight or other.known != other.said for other in others):
        # The mismatch may be a part of its neighbour.
        return known if known in options and said in face.by_text else said or None
    if said in face.by_text and said not in "lI1" and _only_lacks_ink(face, slot):
        return said
    for option in options:
        glyph = face.by_text.get(option)
        if (not glyph or glyph.evidence < WELL_KNOWN) and face.sizes.allow(option, slot.image):
            return option
    if (known in options and is_slight) or (known == said and slot.error <= _HAIRLINE):
        return known
    glyph = face.by_text.get(said)
    is_refuted = glyph and (
        known == said or overlaid([glyph.image, slot.image], 1)[1][0, 1] > _GROSS
    )
    return None if is_refuted else said
