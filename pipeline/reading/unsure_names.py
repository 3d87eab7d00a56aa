"""Keeps the pictures of names that were not sure, to read them again as their font is learned."""

import msgspec
import numpy as np
from msgspec import Struct

from glyphs.image.geometry import Floats
from glyphs.learning.packing import pack, unpack
from glyphs.ocr.field_reader import Learned
from glyphs.values.field import parse_field
from glyphs.values.lookalikes import is_unprovable
from pipeline.messages import Rereading
from pipeline.reducer.emit.roster import MOST_DEPARTED

_PATIENCE = 30  # hands without a new glyph, after which the pictures are let go


class _UnsureName(Struct, array_like=True):
    field: str
    name: str
    picture: bytes
    """Packed once, since every job of the table loads and saves it."""


class UnsureNames(Struct):
    kept: list[_UnsureName] = msgspec.field(default_factory=list)
    alphabet: str = ""
    """The one that they were last read with."""
    idle_hands: int = 0

    def keep(self, field: str, name: str, coverage: Floats) -> None:
        is_known = any((kept.field, kept.name) == (field, name) for kept in self.kept)
        if not is_known and self.idle_hands < _PATIENCE:
            self.kept = [*self.kept, _UnsureName(field, name, pack(coverage))][-MOST_DEPARTED:]

    def reread(self, learned: Learned | None, is_new_hand: bool) -> tuple[Rereading, ...]:
        if learned is None or learned.alphabet == self.alphabet:
            self.idle_hands += is_new_hand
            self.kept = self.kept if self.idle_hands < _PATIENCE else []
            return ()
        tried, self.kept, found = self.kept, [], []
        self.alphabet, self.idle_hands = learned.alphabet, 0
        for kept in tried:
            name = learned.read_surely(parse_field(kept.field), unpack(kept.picture, np.ndarray))
            if name and not is_unprovable(name):
                found.append(Rereading(kept.field, kept.name, name))
            else:
                self.kept.append(kept)
        return tuple(found)
