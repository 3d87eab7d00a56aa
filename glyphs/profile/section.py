"""What the parts of a profile have in common."""

from typing import Annotated

from msgspec import Meta, Struct

Positive = Annotated[int, Meta(ge=1, le=10_000)]
Coordinate = Annotated[int, Meta(ge=-10_000, le=10_000)]
Channel = Annotated[int, Meta(ge=0, le=255)]
Colour = tuple[Channel, Channel, Channel]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass
