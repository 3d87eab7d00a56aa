"""Takes one thing that a person taught out of the learning state, whatever was learned since."""

import numpy as np

from glyphs.learning.deck import Faces
from glyphs.learning.fonts.draft import LabelledLine
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample
from glyphs.learning.state import LearningState


def unlearn(state: LearningState, taught: Sample, time: int) -> None:
    def is_it(example: LabelledLine) -> bool:
        picture = example.coverage
        is_alike = (example.text, picture.shape) == (taught.text, taught.picture.shape)
        return is_alike and np.allclose(picture, taught.picture, atol=1 / 255)  # as it is packed

    def others(examples: list[LabelledLine]) -> list[LabelledLine]:
        return [e for e in examples if not (e.is_taught and is_it(e))]

    deck = state.cards
    deck.faces = [
        face
        for face in deck.faces
        if face.text != taught.text or not Faces([face]).find(taught.picture)
    ]
    for script in (state.words, state.amounts):
        for unmatched in script.unmatched.values():
            unmatched.examples = others(unmatched.examples)
        for draft in script.drafts:
            if len(rest := others(draft.examples)) < len(draft.examples):
                draft.examples = rest
                # A fit names the shapes anew, by the votes of the examples that are left.
                draft.fit_keeping_origins(Origin(state.batches, time), draft.face)
        script.drafts = [draft for draft in script.drafts if draft.face.glyphs]
