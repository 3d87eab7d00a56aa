"""Learns one script. A table writes it in a few typefaces, and each line joins the one it fits."""

import zlib
from collections.abc import Callable, Sequence

import msgspec
from msgspec import Struct

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.alignment import align
from glyphs.learning.fonts.characters import lookalikes
from glyphs.learning.fonts.draft import Draft, LabelledLine
from glyphs.learning.fonts.matching import match, spell
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.values.field import Role
from glyphs.values.lookalikes import may_be_recognised_cyrillic
from glyphs.values.readings import Way

Recognise = Callable[[Floats], str | None]
"""What the recogniser makes of a picture; None if it is unsure."""

_MOST_TYPEFACES = 6
_LONGEST_TEXT = 60
_LINE_HEIGHTS = range(6, 81)
_DENSEST = 0.6
_FIRST_TRY, _LONGEST_WAIT = 8, 512  # lines that fit no typeface
_MOST_UNMATCHED = 40
_TRIED = 3  # examples of one typeface that must fit another for the two to be one
_SETTLED = 6  # texts, until which a letter is checked whenever it is read
_CHECK_EVERY = 40
_OVERRULED = 2  # objections


class UnmatchedLines(Struct):
    """One field's lines that fit no typeface. Each failure to make one doubles the wait."""

    examples: list[LabelledLine] = msgspec.field(default_factory=list)
    fresh: int = 0
    awaited: int = _FIRST_TRY


class ScriptLearner(Struct):
    needs_proof: bool
    """Whether a line counts only once the rules have confirmed it."""
    drafts: list[Draft] = msgspec.field(default_factory=list)
    """The one that last gained an example comes first."""
    unmatched: dict[Role, UnmatchedLines] = msgspec.field(default_factory=dict, name="strays")

    def learn(self, samples: Sequence[Sample], origin: Origin, recognise: Recognise) -> None:
        for sample in samples:
            if sample.way is not Way.LEARNED and self._counts(sample):
                is_taught = sample.verdict is SampleVerdict.TAUGHT
                self._add(sample.role, LabelledLine(sample.picture, sample.text, origin, is_taught))
        self._review([sample for sample in samples if sample.way is Way.LEARNED], origin, recognise)
        for draft in self.drafts.copy():
            if draft.is_due and draft in self.drafts:
                draft.fit(origin)
                if not draft.awaited:
                    self._merge_others(draft, origin)
        for unmatched in self.unmatched.values():
            if unmatched.fresh >= unmatched.awaited:
                self._start_typeface(unmatched, origin)
        self.drafts = [draft for draft in self.drafts if draft.face.glyphs][:_MOST_TYPEFACES]

    def forget(self, start: Origin, character: str | None) -> None:
        def stays(example: LabelledLine) -> bool:
            return bool(character) or not example.origin.is_since(start)

        for draft in self.drafts:
            recent = {glyph.text for glyph in draft.face.glyphs if glyph.origin.is_since(start)}
            draft.examples = list(filter(stays, draft.examples))
            draft.drop(recent & {character} if character else recent)
        for unmatched in self.unmatched.values():
            kept = filter(stays, unmatched.examples)
            unmatched.examples = [e for e in kept if not character or character not in e.text]
        self.drafts = [draft for draft in self.drafts if draft.face.glyphs]

    def _counts(self, sample: Sample) -> bool:
        is_proved = sample.verdict in (SampleVerdict.CONFIRMED, SampleVerdict.TAUGHT)
        (height, width), length = sample.picture.shape, len("".join(sample.text.split()))
        is_line = height in _LINE_HEIGHTS and 0 < length <= min(_LONGEST_TEXT, width / 2)
        is_line = is_line and bool(sample.picture.mean() < _DENSEST)
        # Its letters would be learned as the Latin ones that the recogniser took them for.
        is_foreign = sample.role is Role.NAME and may_be_recognised_cyrillic(sample.text)
        if is_foreign and sample.verdict is not SampleVerdict.TAUGHT:
            return False
        return is_line and (is_proved or not self.needs_proof)

    def _add(self, role: Role, example: LabelledLine) -> None:
        if self._join(example):
            return
        unmatched = self.unmatched.setdefault(role, UnmatchedLines())
        others = [old for old in unmatched.examples if old.text != example.text]
        is_new = len(others) == len(unmatched.examples)
        unmatched.fresh += unmatched.awaited if example.is_taught else is_new
        unmatched.examples = [*others, example][-_MOST_UNMATCHED:]

    def _join(self, example: LabelledLine) -> bool:
        for draft in self.drafts:
            if slots := draft.matching_slots(example):
                draft.add(example, slots)
                self.drafts.sort(key=lambda other: other is not draft)
                return True
        return False

    def _merge_others(self, draft: Draft, origin: Origin) -> None:
        """Fields with few characters in common begin a typeface each, though the font is one."""
        for other in self.drafts.copy():
            if other is not draft and all(map(draft.matching_slots, other.examples[-_TRIED:])):
                self.drafts.remove(other)
                draft.merge(other, origin)

    def _start_typeface(self, unmatched: UnmatchedLines, origin: Origin) -> None:
        """Typefaces that have grown since may take some of the lines; the rest may make one."""
        examples = [example for example in unmatched.examples if not self._join(example)]
        unmatched.examples, unmatched.fresh = examples, 0
        is_taught = any(example.is_taught for example in examples)
        if len(examples) < _FIRST_TRY and not is_taught:
            unmatched.fresh = unmatched.awaited - (_FIRST_TRY - len(examples))
            return
        draft = Draft.from_examples(examples, origin)
        if is_taught or len(draft.examples) >= max(_FIRST_TRY / 2, len(examples) / 3):
            self.drafts.insert(0, draft)
            unmatched.examples = [example for example in examples if example not in draft.examples]
            unmatched.awaited = _FIRST_TRY
        else:
            unmatched.awaited = min(2 * unmatched.awaited, _LONGEST_WAIT)

    def _review(self, samples: Sequence[Sample], origin: Origin, recognise: Recognise) -> None:
        """Checks what the glyphs read against the rules, and at times against the recogniser."""
        weak = {
            glyph.text
            for draft in self.drafts
            for glyph in draft.face.glyphs
            if glyph.text in draft.objections
            or (glyph.evidence < _SETTLED and not self.needs_proof)
        }
        known = {example.text for draft in self.drafts for example in draft.examples}
        confirmed = {c for s in samples if s.verdict is SampleVerdict.CONFIRMED for c in s.text}
        for sample in samples:
            is_checked = not weak.isdisjoint(sample.text) or _is_spot_checked(sample)
            if sample.verdict is not SampleVerdict.OVERRULED and (
                not is_checked or sample.text in known
            ):
                continue
            known.add(sample.text)
            if not (draft := self._reader_of(sample)):
                continue
            if sample.verdict is SampleVerdict.OVERRULED:
                draft.object_to(set(sample.text) - confirmed - {" "}, sample.text, _OVERRULED)
            elif self.needs_proof and sample.verdict is SampleVerdict.CONFIRMED:
                draft.clear_objections(sample.text)
            elif said := recognise(sample.picture):
                self._check(draft, LabelledLine(sample.picture, said, origin), sample.text)

    def _reader_of(self, sample: Sample) -> Draft | None:
        for draft in self.drafts:
            found = match(draft.face, sample.picture)
            if found.is_exact and spell(draft.face, found.chain) == sample.text:
                return draft
        return None

    def _check(self, draft: Draft, recognised: LabelledLine, read: str) -> None:
        slots = align(draft.face, recognised.coverage, recognised.text).slots
        taught = {c for example in draft.examples if example.is_taught for c in example.text}
        against = {
            slot.known
            for slot in slots
            if slot.said and slot.known not in slot.said + lookalikes(slot.said)
        }
        draft.clear_objections({slot.known for slot in slots} - against)
        if not draft.object_to(against - taught, read) and not self.needs_proof:
            draft.add(recognised, slots)


def _is_spot_checked(sample: Sample) -> bool:
    """A fair draw that needs no state, and gives the same result on every run."""
    return zlib.crc32(sample.text.encode()) % _CHECK_EVERY == 0
