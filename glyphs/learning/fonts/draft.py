"""A typeface that is being learned, with the examples that it rests on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import median
from typing import Self

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.alignment import Slot, align
from glyphs.learning.fonts.characters import lookalikes
from glyphs.learning.fonts.fitting import TAUGHT, Aligned, refit
from glyphs.learning.fonts.spelling import is_familiar
from glyphs.learning.fonts.strip import Rows, ascent
from glyphs.learning.fonts.typeface import Origin, Typeface

MOST_EXAMPLES = 300

_ROUNDS = 3
_PLENTY = 10  # examples of one character
_REDRAWN = 0.25  # of the tolerance: the change in a glyph after which its lines are aligned again
_MOST_AWAITED = 16
_WORK_PER_EXAMPLE = 4  # the lines that fruitless fits may align again, for each new one
_ENOUGH_OBJECTIONS = 3


class LabelledLine(Struct, frozen=True, eq=False):
    coverage: Floats
    text: str
    origin: Origin
    is_taught: bool = False
    ignored: str = msgspec.field(default="", name="void")
    """Characters for which it no longer counts."""


class Draft(Struct, eq=False, dict=True):
    face: Typeface
    examples: list[LabelledLine] = msgspec.field(default_factory=list)
    objections: dict[str, list[str]] = msgspec.field(default_factory=dict, name="strikes")
    """For a character, the texts that contradicted its glyph since one last confirmed it."""
    fresh: int = 0
    """Examples since the last fit."""
    awaited: int = msgspec.field(default=0, name="patience")
    """How many the next fit waits for. It grows while fits bring nothing new."""
    most_glyphs: int = msgspec.field(default=0, name="richest")
    """The most glyphs that it has had."""

    @classmethod
    def from_examples(cls, examples: Sequence[LabelledLine], origin: Origin) -> Self:
        """Of these examples, it keeps those that turn out to be in one typeface."""
        capital = round(median(ascent(example.coverage) for example in examples))
        draft = cls(Typeface(Rows(max(capital, 4))), list(examples))
        draft.fit(origin)
        draft.examples = [e for e in examples if is_familiar(draft.face, draft.slots(e))]
        return draft

    @cached_property
    def _slots(self) -> dict[LabelledLine, list[Slot]]:
        return {}

    def slots(self, example: LabelledLine) -> list[Slot]:
        if example not in self._slots:
            self._slots[example] = align(self.face, example.coverage, example.text).slots
        return self._slots[example]

    def matching_slots(self, example: LabelledLine) -> list[Slot]:
        """Its slots, if it is in this typeface."""
        slots = align(self.face, example.coverage, example.text).slots
        return slots if is_familiar(self.face, slots) else []

    def add(self, example: LabelledLine, slots: list[Slot]) -> None:
        same = [e for e in self.examples if e.text == example.text or _is_alike(e, example)]
        if example.is_taught:
            self.awaited = 0
        elif any(not old.ignored for old in same):
            return
        self.examples = [old for old in self.examples if old not in same]
        self.examples.append(example)
        self._slots[example] = slots
        self.fresh += 1
        if len(self.examples) > MOST_EXAMPLES:
            self.examples.remove(self._least_needed())

    def merge(self, other: Self, origin: Origin) -> None:
        self.examples = [*other.examples, *self.examples][-MOST_EXAMPLES:]
        self.fit_keeping_origins(origin, other.face)

    def fit_keeping_origins(self, origin: Origin, earlier: Typeface) -> None:
        self.fit(origin)
        older = {glyph.text: glyph.origin for glyph in earlier.glyphs}
        glyphs = [
            g._replace(origin=min(g.origin, older.get(g.text, g.origin))) for g in self.face.glyphs
        ]
        self.face = replace(self.face, glyphs=glyphs)

    @property
    def is_due(self) -> bool:
        return self.fresh > self.awaited

    def fit(self, origin: Origin) -> None:
        work = 0
        for _ in range(_ROUNDS):
            work += sum(example not in self._slots for example in self.examples)
            lines = [self._aligned(example) for example in self.examples]
            is_stale = self._set_typeface(refit(self.face, lines, origin))
            if not is_stale or self.face.is_noisy:
                break
        if len(self.face.glyphs) > self.most_glyphs and not self.face.is_noisy:
            self.awaited = 0
        else:
            self.awaited = max(min(self.awaited + 1, _MOST_AWAITED), work // _WORK_PER_EXAMPLE)
        self.most_glyphs = max(self.most_glyphs, len(self.face.glyphs))
        self.fresh = 0

    def clear_objections(self, characters: Iterable[str]) -> None:
        for character in characters:
            self.objections.pop(character, None)

    def object_to(self, characters: Iterable[str], text: str, weight: int = 1) -> set[str]:
        """Returns the characters that are dropped for it."""
        for character in set(characters):
            if text not in (objections := self.objections.setdefault(character, [])):
                objections += [text] * weight
        out = {c for c, texts in self.objections.items() if len(texts) >= _ENOUGH_OBJECTIONS}
        self.drop(out)
        return out

    def drop(self, characters: set[str]) -> None:
        """They return only on new evidence."""
        if not characters:
            return
        self.clear_objections(characters)
        for at, example in enumerate(self.examples):
            said = {slot.said for slot in self.slots(example) if slot.known in characters}
            if ignored := said | characters.intersection(example.text):
                ignored.update(example.ignored)
                self.examples[at] = replace(example, ignored="".join(sorted(ignored)))
        glyphs = [glyph for glyph in self.face.glyphs if glyph.text not in characters]
        self._set_typeface(replace(self.face, glyphs=glyphs))
        self.most_glyphs, self.awaited = len(glyphs), 0

    def _aligned(self, example: LabelledLine) -> Aligned:
        ignored = set(example.ignored)
        slots = [
            slot._replace(said="", known="", fits=False) if slot.said in ignored else slot
            for slot in self.slots(example)
        ]
        return Aligned(example.text, TAUGHT if example.is_taught else 1, slots)

    def _set_typeface(self, face: Typeface) -> bool:
        """Returns whether any line must be aligned again."""
        old, self.face = self.face, face
        least = _REDRAWN * face.tolerance
        changed = old.by_text.keys() ^ face.by_text.keys()
        for text in old.by_text.keys() & face.by_text.keys():
            before, after = old.by_text[text].image, face.by_text[text].image
            if before.shape != after.shape or np.abs(before - after).max() > least:
                changed.add(text)
        changed |= {other for text in changed for other in lookalikes(text)}
        is_retuned = old.on_grid != face.on_grid or abs(old.tolerance - face.tolerance) > least
        kept = {
            example: slots
            for example in (() if is_retuned else self.examples)
            if (slots := self._slots.get(example)) is not None
            and not any(slot.said in changed or slot.known in changed for slot in slots)
        }
        self._slots.clear()
        self._slots.update(kept)
        return len(kept) < len(self.examples)

    def _least_needed(self) -> LabelledLine:
        """The oldest that no character is short of."""
        counts = Counter(character for example in self.examples for character in set(example.text))
        return max(
            self.examples,
            key=lambda e: (not e.is_taught, min(_PLENTY, *(counts[c] for c in e.text))),
        )


def _is_alike(one: LabelledLine, other: LabelledLine) -> bool:
    first, second = one.coverage, other.coverage
    return first.shape == second.shape and bool(np.abs(first - second).max() < 0.1)
