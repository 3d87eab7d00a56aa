"""A typeface in the making, with the examples that it rests on."""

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
_MOST_PATIENCE = 16
_WORK_PER_EXAMPLE = 4  # the lines that fruitless fits may align again, for each new one
_STRIKES = 3


class Example(Struct, frozen=True, eq=False):
    coverage: Floats
    text: str
    origin: Origin
    is_taught: bool = False
    void: str = ""
    """Characters for which it has lost its say."""


class Draft(Struct, eq=False, dict=True):
    face: Typeface
    examples: list[Example] = msgspec.field(default_factory=list)
    strikes: dict[str, list[str]] = msgspec.field(default_factory=dict)
    """For a character, the texts that have spoken against its glyph since one last spoke for it."""
    fresh: int = 0
    """Examples since the last fit."""
    patience: int = 0
    """How many are awaited. It grows while fits bring nothing new."""
    richest: int = 0
    """The most glyphs that it has had."""

    @classmethod
    def begun(cls, examples: Sequence[Example], origin: Origin) -> Self:
        """Of these examples, it keeps those that turn out to be in one typeface."""
        capital = round(median(ascent(example.coverage) for example in examples))
        draft = cls(Typeface(Rows(max(capital, 4))), list(examples))
        draft.fit(origin)
        draft.examples = [e for e in examples if is_familiar(draft.face, draft.slots(e))]
        return draft

    @cached_property
    def _slots(self) -> dict[Example, list[Slot]]:
        return {}

    def slots(self, example: Example) -> list[Slot]:
        if example not in self._slots:
            self._slots[example] = align(self.face, example.coverage, example.text).slots
        return self._slots[example]

    def welcomes(self, example: Example) -> list[Slot]:
        """Its slots, if it is in this typeface."""
        slots = align(self.face, example.coverage, example.text).slots
        return slots if is_familiar(self.face, slots) else []

    def add(self, example: Example, slots: list[Slot]) -> None:
        same = [e for e in self.examples if e.text == example.text or _is_alike(e, example)]
        if example.is_taught:
            self.patience = 0
        elif any(not old.void for old in same):
            return
        self.examples = [old for old in self.examples if old not in same]
        self.examples.append(example)
        self._slots[example] = slots
        self.fresh += 1
        if len(self.examples) > MOST_EXAMPLES:
            self.examples.remove(self._most_spare())

    def absorb(self, other: Self, origin: Origin) -> None:
        """Glyphs that the other had keep their origins."""
        self.examples = [*other.examples, *self.examples][-MOST_EXAMPLES:]
        self.fit(origin)
        older = {glyph.text: glyph.origin for glyph in other.face.glyphs}
        glyphs = [
            g._replace(origin=min(g.origin, older.get(g.text, g.origin))) for g in self.face.glyphs
        ]
        self.face = replace(self.face, glyphs=glyphs)

    @property
    def is_due(self) -> bool:
        return self.fresh > self.patience

    def fit(self, origin: Origin) -> None:
        work = 0
        for _ in range(_ROUNDS):
            work += sum(example not in self._slots for example in self.examples)
            is_stale = self._adopt(refit(self.face, [*map(self._aligned, self.examples)], origin))
            if not is_stale or self.face.is_noisy:
                break
        if len(self.face.glyphs) > self.richest and not self.face.is_noisy:
            self.patience = 0
        else:
            self.patience = max(min(self.patience + 1, _MOST_PATIENCE), work // _WORK_PER_EXAMPLE)
        self.richest = max(self.richest, len(self.face.glyphs))
        self.fresh = 0

    def vouch(self, characters: Iterable[str]) -> None:
        for character in characters:
            self.strikes.pop(character, None)

    def accuse(self, characters: Iterable[str], text: str, weight: int = 1) -> set[str]:
        """Returns the characters that are dropped for it."""
        for character in set(characters):
            if text not in (strikes := self.strikes.setdefault(character, [])):
                strikes += [text] * weight
        out = {character for character, texts in self.strikes.items() if len(texts) >= _STRIKES}
        self.drop(out)
        return out

    def drop(self, characters: set[str]) -> None:
        """They return only on new evidence."""
        if not characters:
            return
        self.vouch(characters)
        for at, example in enumerate(self.examples):
            said = {slot.said for slot in self.slots(example) if slot.known in characters}
            if void := said | characters.intersection(example.text):
                self.examples[at] = replace(example, void="".join(sorted({*void, *example.void})))
        glyphs = [glyph for glyph in self.face.glyphs if glyph.text not in characters]
        self._adopt(replace(self.face, glyphs=glyphs))
        self.richest, self.patience = len(glyphs), 0

    def _aligned(self, example: Example) -> Aligned:
        slots = [
            slot._replace(said="", known="", fits=False) if slot.said in {*example.void} else slot
            for slot in self.slots(example)
        ]
        return Aligned(example.text, TAUGHT if example.is_taught else 1, slots)

    def _adopt(self, face: Typeface) -> bool:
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

    def _most_spare(self) -> Example:
        """The oldest that no character is short of."""
        counts = Counter(character for example in self.examples for character in set(example.text))
        return max(
            self.examples,
            key=lambda e: (not e.is_taught, min(_PLENTY, *(counts[c] for c in e.text))),
        )


def _is_alike(one: Example, other: Example) -> bool:
    first, second = one.coverage, other.coverage
    return first.shape == second.shape and bool(np.abs(first - second).max() < 0.1)
