"""What has been learned of one profile, as a reader uses it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import msgspec
from msgspec import Struct

from glyphs.image.geometry import Floats, Pixels
from glyphs.image.lines import Line
from glyphs.learning.deck import Face, Faces
from glyphs.learning.fonts import spelling
from glyphs.learning.fonts.alignment import align
from glyphs.learning.fonts.typeface import LearnedGlyph, Origin, Typeface
from glyphs.learning.packing import pack
from glyphs.learning.samples import Script, colours
from glyphs.values.field import Field, Role
from glyphs.values.readings import Reading


class Entry(NamedTuple):
    sheet: str
    text: str
    evidence: int
    origin: Origin


class Sheets(Struct, frozen=True, eq=False, dict=True):
    typefaces: dict[Script, list[Typeface]] = msgspec.field(default_factory=dict)
    cards: Faces = Faces()

    @property
    def alphabet(self) -> str:
        return " ".join(sorted(face.alphabet for face in self.typefaces.get(Script.WORDS, ())))

    def read_surely(self, field: Field, coverage: Floats) -> str | None:
        reading = self._read(field, coverage)
        return reading.value if reading and reading.is_sure else None

    def read_line(self, field: Field, line: Line) -> Reading | None:
        return self._read(field, line.coverage)

    def read_card(self, field: Field, crop: Pixels) -> Reading | None:
        return self.cards.read(colours(crop))

    def amend(self, field: Field, line: Line, recognised: Reading) -> Reading | None:
        """Figures may be refuted, but are never corrected: the rules judge those."""
        is_text = field.role in (Role.NAME, Role.STAKES, Role.LABEL)
        if not (recognised.value or (is_text and recognised.text)):
            return None
        for face in self._likeliest(field):
            aligned = align(face, line.coverage, recognised.text)
            if not spelling.is_familiar(face, aligned.slots):
                continue
            if is_text:
                return spelling.amend(face, aligned, is_sure=bool(recognised.value))
            return spelling.REFUTED if spelling.refutes_figures(face, aligned) else None
        return None

    def entries(self) -> Iterator[Entry]:
        for title, known in self.titled():
            yield from (Entry(title, one.text, one.evidence, one.origin) for one in known)

    def titled(self) -> Iterator[tuple[str, Sequence[LearnedGlyph | Face]]]:
        for script, faces in self.typefaces.items():
            for number, face in enumerate(faces, 1):
                yield f"{script} {number} ({face.rows.capital} pixels high)", face.glyphs
        if self.cards.faces:
            yield Script.CARDS, sorted(self.cards.faces, key=lambda card: card.text[::-1])

    def known(self) -> Counter[str]:
        """Each character and card, and how many pictures there are of it."""
        return Counter(entry.text for entry in self.entries())

    def is_like(self, other: Self) -> bool:
        return pack(self) == pack(other)

    def _read(self, field: Field, coverage: Floats) -> Reading | None:
        faces = self._likeliest(field)
        for face in faces:
            if reading := spelling.read_alone(face, coverage):
                faces.sort(key=lambda other: other is not face)
                return reading
        return None

    @cached_property
    def _by_role(self) -> dict[Role, list[Typeface]]:
        return {}

    def _likeliest(self, field: Field) -> list[Typeface]:
        """The typeface that last read such a field comes first."""
        faces = self.typefaces.get(Script.of(field.role), ())
        return self._by_role.setdefault(field.role, list(faces))
