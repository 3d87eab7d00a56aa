"""Which hands a query is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from decimal import Decimal
from enum import StrEnum

from pipeline.local_time import zone_called

OPTIONS = {
    "player": ("NAME", "Only this player, under any alias."),
    "site": ("NAME", "Only this site."),
    "since": ("DATE", "From this month, day or moment: 2021-07-30."),
    "until": ("DATE", "Up to and including this month, day or moment."),
    "time_zone": ("ZONE", "Of the dates typed and shown: UTC. By default this machine's."),
    "currency": ("CODE", "USD, EUR, play, chips, ..."),
    "stakes": ("BLINDS", "0.25/0.50, NL50, cash or tournament."),
    "betting": ("KIND", "no-limit, pot-limit or fixed-limit."),
    "table_size": ("N", "Players dealt in: 6, or 7-10."),
    "board": ("CARDS", "Cards or ranks on the board: 'Ah K K'."),
    "min_pot": ("SIZE", "An amount, or big blinds: 40bb."),
    "max_pot": ("SIZE", "Likewise."),
    "tag": ("TAG", "Such as demo."),
    "status": ("S", "verified, partial or any."),
    "seat": ("S", "Whose seat the filters below test, if no player is named: hero or any."),
    "position": ("P", "utg, ep, mp, lj, hj, co, btn, sb or bb; several with commas."),
    "cards": ("RANGE", "Hole cards: QQ+,AKs."),
    "street": ("S", "Reached at least the flop, turn, river or showdown."),
    "category": ("C", "Showed this: flush, 'two pair'; several with commas."),
    "did": ("STAT", "Took this chance: 3bet, cbet_flop; may be repeated."),
    "declined": ("STAT", "Had this chance and let it go; may be repeated."),
    "result": ("R", "won, lost or even."),
}
"""For people: what each of a filter's values looks like, and means."""
REPEATED = ("position", "category", "did", "declined")


class By(StrEnum):
    POSITION = "position"
    STAKES = "stakes"
    TABLE_SIZE = "table-size"
    DAY = "day"
    MONTH = "month"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """All that is given must hold. Values are taken as people type them.

    From `position` on, the conditions are about one seat. In a list of hands it is that of
    `player`, or else the hero's, or any in a hand that has no hero. Statistics count every seat.
    """

    player: str | None = None
    site: str | None = None
    since: date | str | None = None
    until: date | str | None = None
    """A month or a day, which is included, or a moment."""
    time_zone: str | None = field(default=None, compare=False)  # alone, it selects nothing
    """Of these, and of days in breakdowns and exports: `UTC`. By default this machine's."""
    currency: str | None = None
    stakes: str | None = None
    """The blinds, `0.25/0.50` or `NL50`; or `cash` or `tournament`."""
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

    seat: str | None = None
    """Only the `hero`'s, or `any`."""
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

    @property
    def is_about_a_seat(self) -> bool:
        of_play = (self.cards, self.street, self.category, self.did, self.declined, self.result)
        return any((self.player, self.seat, self.position, *of_play))

    @property
    def zone(self) -> tzinfo | None:
        return zone_called(self.time_zone)
