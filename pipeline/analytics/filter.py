"""Which hands a query is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum


class By(StrEnum):
    POSITION = "position"
    STAKES = "stakes"
    TABLE_SIZE = "table-size"
    DAY = "day"
    MONTH = "month"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """All that is given must hold. Values are taken as people type them.

    From `position` on, the conditions are about one seat: that of `player`, or else any.
    """

    player: str | None = None
    site: str | None = None
    since: date | str | None = None
    until: date | str | None = None
    """A day in UTC, which is included, or a moment."""
    currency: str | None = None
    stakes: str | None = None
    """The blinds, `0.25/0.50`; or `cash` or `tournament`."""
    betting: str | None = None
    """`no-limit`, `pot-limit` or `fixed-limit`."""
    table_size: int | str | None = None
    """Players dealt in: `6` or `7-10`."""
    board: str | None = None
    """Cards or ranks that the board holds: `Ah K K`."""
    min_pot: Decimal | int | str | None = None
    max_pot: Decimal | int | str | None = None
    """An amount, or big blinds: `40bb`."""
    tag: str | None = None
    status: str | None = None
    """`verified`, `partial` or `any`. By default hands are `any` and statistics `verified`."""

    position: str | Sequence[str] = ()
    cards: str | None = None
    """A range: `QQ+,AKs`."""
    street: str | None = None
    """Reached at least: `flop`, `turn`, `river` or `showdown`."""
    category: str | Sequence[str] = ()
    """Shown: `flush`."""
    did: str | Sequence[str] = ()
    declined: str | Sequence[str] = ()
    """Statistics whose chance came and was taken, or was not: `three_bet`."""
    result: str | None = None
    """`won`, `lost` or `even`."""
