"""Notices a table that its profile no longer describes, as after an update of the client.

The general recogniser makes some name of almost anything, so only figures count.
"""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from glyphs.values.field import AMOUNTS, Role, parse_field

ADVICE = (
    "most of its figures are unreadable, so no hands are written. If the client or its theme has "
    "changed, run `railbird teach` on a recording of it; if the picture is poor, record it larger"
)

_FIGURES = {*AMOUNTS, Role.GAME, Role.HAND}
_FEWEST_UNREADABLE = 3
_PATIENCE_MS = 10_000  # longer than any animation


class ProfileFit(Struct):
    doubted_ms: int | None = None
    """Since when most figures have been unreadable."""
    has_fitted: bool = False
    is_mismatch: bool = msgspec.field(default=False, name="is_misfit")

    @property
    def is_trusted(self) -> bool:
        return self.has_fitted and not self.is_mismatch

    def interrupt(self) -> None:
        """Time out of sight is no evidence."""
        if not self.is_mismatch:
            self.doubted_ms = None

    def update(self, values: Mapping[str, str | None], time_ms: int) -> None:
        figures = _figures(values)
        unreadable, readable = figures.count(None), sum(map(bool, figures))
        # It takes more to clear a table than to keep it clear, or the verdict would flicker.
        tolerated = readable / 3 if self.is_mismatch else max(readable, _FEWEST_UNREADABLE - 1)
        if unreadable <= tolerated:
            self.doubted_ms, self.has_fitted, self.is_mismatch = None, True, False
            return
        if self.doubted_ms is None:
            self.doubted_ms = time_ms
        self.is_mismatch = time_ms - self.doubted_ms >= _PATIENCE_MS


def _figures(values: Mapping[str, str | None]) -> list[str | None]:
    """Without the blank ones, and those of players who sit out."""
    labels = (parse_field(name) for name, value in values.items() if value == "sitting_out")
    away = {field.seat for field in labels if field.role is Role.LABEL}
    shown = ((parse_field(name), value) for name, value in values.items() if value != "")
    return [value for field, value in shown if field.role in _FIGURES and field.seat not in away]
