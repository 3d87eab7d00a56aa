"""The points on which card rooms differ. A profile states them under `[rules]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    currency: str = "chips"
    decimals: Annotated[int, Meta(ge=0, le=4)] = 0
    """Decimal places of the smallest amount."""

    big_blind_ratio: Annotated[int, Meta(ge=1)] = 2
    """The big blind, in small blinds."""

    blind_levels: Literal["unknown", "doubling"] = "unknown"
    """`doubling`: from one hand to the next the blinds stay or double, until the big blind
    equals all the chips in play. This settles a level that two short blinds hide."""

    short_all_in_reopens: bool = False
    """Whether an all-in for less than a full raise lets those who have acted raise again."""

    short_bet_reopens: bool = False
    """Whether an all-in for less than the least bet lets those who have checked raise."""

    short_blind_lowers_price: bool = False
    """Whether callers match only what a big blind who is all in could post."""

    limit_bets_capped: bool = True
    """Whether fixed-limit betting stops at a bet and three raises."""

    odd_chips: Literal["per_pot", "pooled"] = "per_pot"
    """`pooled`: pots with the same winners are divided as one. Either way, odd chips go to the
    first winners left of the button."""
