"""What a profile has no means of seeing. One can be saved before it is finished."""

from functools import lru_cache

from glyphs.profile.fields import FieldSpec
from glyphs.profile.spec import Profile
from glyphs.values.field import BOARD, POT, SEATS, TOTAL, Field, Role


@lru_cache(maxsize=32)
def missing_fields(profile: Profile) -> frozenset[Field]:
    """Fields that every table has, but that it lacks or cannot read.

    A seat's card without a number is named if a card that is face down there would be taken for
    no card.
    """
    fields, rules = profile.fields, profile.spec.rules
    # A cash game's bets can be told from the stacks, if the client shows none.
    is_cash = rules.get("cash") or rules.get("posts") == "any"
    needs_bets = not is_cash or any(field.role is Role.BET for field in fields)
    missing = {*BOARD, *(() if TOTAL in fields else (POT,))} - fields.keys()
    for number in range(1, len(profile.spec.layout.seats) + 1):
        seat = SEATS[number]
        missing |= {seat.name, seat.stack, *seat.cards, *[seat.bet] * needs_bets} - fields.keys()
        if not _knows(profile, fields.get(seat.marker), "button"):
            missing.add(seat.marker)
        if not _knows(profile, fields.get(seat.card1), "back"):
            missing.add(Field(number, Role.CARD))
    return frozenset(missing)


def _knows(profile: Profile, field: FieldSpec | None, value: str) -> bool:
    if field is None:
        return False
    named = (profile.spec.sprites.get(name, []) for name in (field.sheet, field.examples) if name)
    is_pictured = any(value in sheet.values for sheets in named for sheet in sheets)
    return is_pictured or any(mark.value == value for mark in field.marks)
