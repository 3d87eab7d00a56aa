"""All that is being learned of one profile. It does no I/O, and is told the time."""

from collections.abc import Sequence

import msgspec
import numpy as np
from msgspec import Struct

from glyphs.image.geometry import Floats
from glyphs.image.lines import find_line
from glyphs.learning.deck import Deck
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample, Script
from glyphs.learning.script_learner import ScriptLearner
from glyphs.learning.sheets import Sheets
from glyphs.ocr.cards import read_face
from glyphs.ocr.writing import read_words

_BORDER = 4
_WHITE = (255, 255, 255)


class LearningState(Struct):
    words: ScriptLearner = msgspec.field(default_factory=lambda: ScriptLearner(needs_proof=False))
    amounts: ScriptLearner = msgspec.field(default_factory=lambda: ScriptLearner(needs_proof=True))
    cards: Deck = msgspec.field(default_factory=Deck)
    batches: int = 0

    def learn(self, samples: Sequence[Sample], time: int) -> None:
        """One batch: the samples of a hand, or a person's correction."""
        self.batches += 1
        origin = Origin(self.batches, time)
        of = {script: [s for s in samples if Script.of(s.role) is script] for script in Script}
        self.words.learn(of[Script.WORDS], origin, _recognise_line)
        self.amounts.learn(of[Script.AMOUNTS], origin, _recognise_line)
        self.cards.learn(of[Script.CARDS], origin, _recognise_card)

    def forget(self, start: Origin, text: str | None = None) -> None:
        """Undo what was learned since then: all of it, or that of one character or card."""
        for part in (self.words, self.amounts, self.cards):
            part.forget(start, text)

    def sheets(self) -> Sheets:
        scripts = {Script.WORDS: self.words, Script.AMOUNTS: self.amounts}
        faces = {
            script: [draft.face for draft in part.drafts if not draft.face.is_noisy]
            for script, part in scripts.items()
        }
        return Sheets(faces, self.cards.trusted())


def _recognise_line(coverage: Floats) -> str | None:
    page = np.rint(np.pad(coverage, _BORDER) * 255).astype(np.uint8)
    line = find_line(np.dstack([page] * 3), _WHITE)
    return read_words(line).value if line else None


def _recognise_card(picture: Floats) -> str | None:
    return read_face(np.rint(picture * 255).astype(np.uint8)).value
