"""The points on which card rooms differ. A profile states them under `[rules]`."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct, convert


class Limit(StrEnum):
    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    FIXED_LIMIT = "fixed-limit"
    POT_LIMIT_PREFLOP = "pot-limit-preflop"
    """No-limit from the flop on."""


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    currency: str = "chips"
    decimals: Annotated[int, Meta(ge=0, le=4)] = 0
    """Decimal places of the smallest amount."""

    limit: Limit = Limit.NO_LIMIT
    """Where the table's stakes do not name it."""

    top_ups: bool = False
    """Whether players come, go, sit out and add chips between hands. If not, everyone with chips
    is dealt in, and one hand's last stacks are evidence of the next one's first."""

    posts: Literal["blinds", "any"] = "blinds"
    """`any`: there may also be antes, straddles, and dead, extra or missing blinds."""

    may_muck: bool = False
    """Whether a loser's cards may be taken away unshown before the winner is named, even all in."""

    pays_in_steps: bool = False
    """Whether the client returns a bet and pushes each pot one at a time, in its own order."""

    max_rake: Annotated[float, Meta(ge=0, le=0.5)] = 0
    """The largest share of a pot that the house may keep. A raked pot is paid in steps."""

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

    raises_alone: bool = True
    """Whether a player may raise when all the others are all in."""

    limit_bets_capped: bool = True
    """Whether fixed-limit betting stops at a bet and three raises."""

    odd_chips: Literal["per_pot", "pooled"] = "per_pot"
    """`pooled`: pots with the same winners are divided as one. Either way, odd chips go to the
    first winners left of the button."""


CASH = {"top_ups": True, "posts": "any", "may_muck": True, "pays_in_steps": True}
"""What a profile's `cash = true` is short for."""


def house_rules(stated: Mapping[str, object]) -> HouseRules:
    """From a profile's `[rules]`. Raises msgspec.ValidationError."""
    stated = dict(stated)
    is_cash = convert(stated.pop("cash", False), bool)
    return convert((CASH if is_cash else {}) | stated, HouseRules)
