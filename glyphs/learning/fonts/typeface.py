"""The glyphs learned of one font at one size: a single picture for each character."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from glyphs.image.geometry import Floats
from glyphs.learning.fonts.characters import Sizes
from glyphs.learning.fonts.strip import MARGIN, PHASES, Rows, moved, window

LOOSEST = 0.16
"""The highest tolerance. The closest digits of a small font differ by about twice as much."""

WELL_KNOWN = 4
"""The texts from which a glyph can be relied on to fit."""

STRICT = 0.75
"""The share of the tolerance that a glyph gets where an unlearned character may be meant."""

_TAIL = 0.15
_LEAST_JITTER = 0.6  # of a space


class Origin(NamedTuple):
    """When something was learned."""

    batch: int = 0
    time: int = 0
    """In seconds since 1970."""

    def is_since(self, start: "Origin") -> bool:
        return self.batch >= start.batch and self.time >= start.time


class LearnedGlyph(NamedTuple):
    text: str
    image: Floats
    """Its core, between two margins."""
    evidence: int
    """In how many different texts it was read as this character."""
    origin: Origin = Origin()
    bearings: tuple[float, float] = (0, 0)
    """How much wider than usual the gaps before and after it are."""
    homoglyph: str = ""
    """Another character that the font draws just like it."""

    @property
    def width(self) -> int:
        return len(self.image) - 2 * MARGIN


class Placed(NamedTuple):
    glyph: int
    at: int
    """Where its image begins, in steps."""


class Typeface(Struct, frozen=True, eq=False, dict=True):
    rows: Rows
    glyphs: Sequence[LearnedGlyph] = ()
    tolerance: float = LOOSEST
    """How far any pixel may be from the glyphs that explain it."""
    on_grid: bool = False
    """Whether glyphs stand at whole pixels only, which tells more of them apart."""
    is_steady: bool = False
    """Whether its glyphs fit so reliably that a mismatch is evidence of another character."""
    is_noisy: bool = False
    """Whether its glyphs repeat too poorly to read with."""
    gap: float = 0
    """The usual distance between the cores of neighbours."""
    space: float = 0
    jitter: float = 0
    """How far a gap may be from what the bearings predict."""
    trend: tuple[float, float] = (0, 0)
    """Bearings as a line through the glyphs' widths. A fixed pitch gives narrow ones wide ones."""

    @cached_property
    def by_text(self) -> dict[str, LearnedGlyph]:
        return {glyph.text: glyph for glyph in self.glyphs}

    @cached_property
    def alphabet(self) -> str:
        """The characters that it is sure of. Until `I` is known, any `l` may be one."""
        known = {glyph.text for glyph in self.glyphs if not glyph.homoglyph}
        return "".join(sorted(known if {"I", "l"} <= known else known - {"I", "l"}))

    @cached_property
    def widths(self) -> np.ndarray:
        return np.array([glyph.width for glyph in self.glyphs], int)

    @cached_property
    def width(self) -> int:
        return int(self.widths.max(initial=0)) + 2 * MARGIN

    @property
    def stride(self) -> int:
        return PHASES if self.on_grid else 1

    @cached_property
    def images(self) -> Floats:
        """By phase and glyph, padded to one width."""
        padded = np.array([window(glyph.image, 0, self.width) for glyph in self.glyphs])
        return np.array([moved(padded, phase) for phase in range(0, PHASES, self.stride)])

    @cached_property
    def flat(self) -> Floats:
        return self.images.reshape(len(self.images), len(self.glyphs), -1)

    @cached_property
    def energies(self) -> Floats:
        return np.asarray(np.square(self.flat).sum(axis=2))

    @cached_property
    def bodies(self) -> Floats:
        """The steps between which most of each glyph's ink lies. Only the rest may be kerned."""
        mass = np.square(self.images[0]).sum(axis=2).repeat(PHASES, axis=1).cumsum(axis=1)
        ends = [(mass < share * mass[:, -1:]).sum(axis=1) for share in (_TAIL, 1 - _TAIL)]
        return np.array(ends, np.float32)

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes.of(self.rows, [(glyph.text, glyph.image) for glyph in self.glyphs])

    @cached_property
    def shared(self) -> Floats:
        """The ink that two glyphs share, by the steps between them; the last entry is none."""
        count, height = len(self.glyphs), self.rows.height
        shared = np.zeros((self.width * PHASES + 1, count, count), np.float32)
        for steps in range(0, self.width * PHASES, self.stride):
            column, phase = divmod(steps, PHASES)
            first = self.flat[0, :, column * height :]
            shared[steps] = first @ self.flat[phase, :, : first.shape[1]].T
        return shared

    def add(self, picture: Floats, placed: Placed, times: float = 1) -> None:
        column, phase = divmod(placed.at, PHASES)
        part = picture[column : column + self.width]
        part += times * self.images[phase, placed.glyph, : len(part)]

    def draw(self, chain: Sequence[Placed], like: Floats) -> Floats:
        picture = np.zeros_like(like)
        for placed in chain:
            self.add(picture, placed)
        return picture

    def strongest(self, chain: Sequence[Placed], like: Floats) -> Floats:
        """As `draw`, but glyphs that lie on one another do not add up."""
        strongest = np.zeros_like(like)
        for glyph, at in chain:
            part = strongest[at // PHASES :][: self.width]
            np.maximum(part, self.images[at % PHASES, glyph, : len(part)], out=part)
        return strongest

    def edges(self, placed: Placed) -> tuple[float, float]:
        """Where its core begins and ends, in pixels."""
        left = placed.at / PHASES + MARGIN
        return left, left + self.glyphs[placed.glyph].width

    def room(self, placed: Placed) -> tuple[float, float]:
        """As `edges`, with its bearings."""
        (left, right), (before, after) = self.edges(placed), self.glyphs[placed.glyph].bearings
        return left - before, right + after

    def likely_bearings(self, width: float) -> tuple[float, float]:
        return (each := self.trend[0] + self.trend[1] * width), each

    def is_space(self, end: float, start: float, doubt: float = 0) -> bool | None:
        """Between two glyphs' rooms; None if it could be either. `doubt` is in spaces."""
        extra = start - end - self.gap
        reach = max(self.jitter, _LEAST_JITTER * self.space) + doubt * self.space
        return None if self.space - reach < extra < reach else extra >= reach
