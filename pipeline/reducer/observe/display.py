"""The points on which clients differ in showing the same play. A profile's `[display]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Display(Struct, frozen=True, forbid_unknown_fields=True):
    labels: Literal["lasting", "brief"] = "lasting"
    """`lasting`: an action's label stays until that seat's next turn or the next street."""

    lag_ms: Annotated[int, Meta(ge=0, le=5000)] = 0
    """The longest time by which one field trails another while chips or cards slide."""

    blind_decimals: Annotated[int, Meta(ge=0, le=2)] = 0
    """The places to which amounts in big blinds are given, though zeros at the end are dropped."""
