"""What a profile has no means of seeing. One can be saved before it is finished."""

from functools import lru_cache

from glyphs.profile.fields import FieldSpec
from glyphs.profile.spec import Profile

_BOARD = tuple(f"board{place}" for place in range(1, 6))


@lru_cache(maxsize=32)
def blind_spots(profile: Profile) -> frozenset[str]:
    """Fields that every table has, but that it lacks or cannot read.

    A seat's `backs` is named if a card that is face down there would be taken for no card.
    """
    fields = {name: spec for name, (_, spec) in profile.fields().items()}
    seats = range(1, len(profile.spec.layout.seats) + 1)
    parts = ["name", "stack", "card1", "card2", "marker"]
    # A cash game's bets can be told from the stacks, if the client shows none.
    rules = profile.spec.rules
    if not (rules.get("cash") or rules.get("posts") == "any") or any(
        f"{seat}.bet" in fields for seat in seats
    ):
        parts.append("bet")
    needed = {*_BOARD, *(f"{seat}.{part}" for seat in seats for part in parts)}
    missing = needed - fields.keys() | (set() if fields.keys() & {"pot", "total"} else {"pot"})
    for seat in seats:
        if not _knows(profile, fields.get(f"{seat}.marker"), "button"):
            missing.add(f"{seat}.marker")
        if not _knows(profile, fields.get(f"{seat}.card1"), "back"):
            missing.add(f"{seat}.backs")
    return frozenset(missing)


def _knows(profile: Profile, field: FieldSpec | None, value: str) -> bool:
    if field is None:
        return False
    named = (profile.spec.sprites.get(name, []) for name in (field.sheet, field.examples) if name)
    is_pictured = any(value in sheet.values for sheets in named for sheet in sheets)
    return is_pictured or any(mark.value == value for mark in field.marks)
