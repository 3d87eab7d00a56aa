"""Takes one thing that a person taught out of a notebook, whatever was learned since."""

import numpy as np
from msgspec.structs import replace

from glyphs.learning.deck import Faces
from glyphs.learning.fonts.draft import Draft, Example
from glyphs.learning.fonts.typeface import Origin
from glyphs.learning.samples import Sample
from glyphs.learning.state import LearningState


def unlearn(notebook: LearningState, taught: Sample, time: int) -> None:
    def is_it(example: Example) -> bool:
        picture = example.coverage
        is_alike = (example.text, picture.shape) == (taught.text, taught.picture.shape)
        return is_alike and np.allclose(picture, taught.picture, atol=1 / 255)  # as it is packed

    def others(examples: list[Example]) -> list[Example]:
        return [e for e in examples if not (e.is_taught and is_it(e))]

    deck = notebook.cards
    deck.faces = [
        face
        for face in deck.faces
        if face.text != taught.text or not Faces([face]).find(taught.picture)
    ]
    for script in (notebook.words, notebook.amounts):
        for strays in script.strays.values():
            strays.examples = others(strays.examples)
        for draft in script.drafts:
            if len(rest := others(draft.examples)) < len(draft.examples):
                draft.examples = rest
                _refit(draft, Origin(notebook.batches, time))
        script.drafts = [draft for draft in script.drafts if draft.face.glyphs]


def _refit(draft: Draft, origin: Origin) -> None:
    """Each fit names the shapes by the votes of the examples that are left."""
    origins = {glyph.text: glyph.origin for glyph in draft.face.glyphs}
    draft.fit(origin)
    glyphs = [g._replace(origin=origins.get(g.text, g.origin)) for g in draft.face.glyphs]
    draft.face = replace(draft.face, glyphs=glyphs)
