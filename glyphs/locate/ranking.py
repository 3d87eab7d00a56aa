"""Which of several profiles that claim one table should read it."""

from collections.abc import Sequence

from glyphs.image.geometry import Box
from glyphs.locate.placement import Placement
from glyphs.profile.completeness import missing_fields
from glyphs.profile.spec import is_shipped
from glyphs.values.field import Role

_NEARLY_AS_WELL = 0.1


def best_first(claims: Sequence[Placement]) -> list[Placement]:
    """A half-made profile fits the footage that it was made from best, so fit comes last."""

    def rank(claim: Placement) -> tuple[int, bool, float]:
        lacks_seats = any(_lacks_seats_of(claim, rival) for rival in claims)
        return len(missing_fields(claim.profile)), lacks_seats, -claim.fit

    return sorted(claims, key=rank)


def _lacks_seats_of(claim: Placement, rival: Placement) -> bool:
    """As a profile does that was taught from a table with empty seats."""
    if (
        len(claim.anchors) >= len(rival.anchors)
        or is_shipped(rival.profile.reference)
        or claim.profile.spec.site.casefold() != rival.profile.spec.site.casefold()
        or rival.fit < claim.fit - _NEARLY_AS_WELL
    ):
        return False
    theirs = _stacks(rival)
    return all(
        any(box.is_mostly_in(other) or other.is_mostly_in(box) for other in theirs)
        for box in _stacks(claim)
    )


def _stacks(claim: Placement) -> list[Box]:
    """On the screen."""
    return [
        claim.pose.cover_part(spec.box.moved(*claim.anchors[field.seat]))
        for field, spec in claim.profile.fields.items()
        if field.role is Role.STACK
    ]
