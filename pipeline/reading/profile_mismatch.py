"""Notices a table that its profile no longer describes, as after an update of the client.

The general recogniser makes some name of almost anything, so only figures bear witness.
"""

from collections.abc import Mapping

from msgspec import Struct

ADVICE = (
    "most of its figures are unreadable, so no hands are written. If the client or its theme has "
    "changed, run `railbird teach` on a recording of it; if the picture is poor, record it larger"
)

_FIGURES = {"stack", "bet", "pot", "bets", "total", "game", "hand"}
_FEWEST_UNREADABLE = 3
_PATIENCE_MS = 10_000  # longer than any animation


class Fit(Struct):
    doubted_ms: int | None = None
    """Since when most figures have been unreadable."""
    has_fitted: bool = False
    is_misfit: bool = False

    @property
    def is_trusted(self) -> bool:
        return self.has_fitted and not self.is_misfit

    def interrupt(self) -> None:
        """Time out of sight is no evidence."""
        if not self.is_misfit:
            self.doubted_ms = None

    def weigh(self, values: Mapping[str, str | None], time_ms: int) -> None:
        figures = [value for field, value in values.items() if _is_figure(field, values)]
        unreadable, readable = figures.count(None), sum(map(bool, figures))
        # It takes more to clear a table than to keep it clear, or the verdict would flicker.
        tolerated = readable / 3 if self.is_misfit else max(readable, _FEWEST_UNREADABLE - 1)
        if unreadable <= tolerated:
            self.doubted_ms, self.has_fitted, self.is_misfit = None, True, False
            return
        if self.doubted_ms is None:
            self.doubted_ms = time_ms
        self.is_misfit = time_ms - self.doubted_ms >= _PATIENCE_MS


def _is_figure(field: str, values: Mapping[str, str | None]) -> bool:
    seat, _, role = field.rpartition(".")
    return role in _FIGURES and values.get(f"{seat}.label") != "sitting_out"
