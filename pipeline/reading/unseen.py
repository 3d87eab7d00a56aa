"""The fields of one picture that read as blank, though they cannot be taken to be empty.

There are three signs: the profile has no means of seeing the field, something unknown lies in its
box, or the rest of the table says that it must hold something.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from glyphs.locate.background import Background
from glyphs.locate.tables import FoundTable
from glyphs.profile.completeness import missing_fields
from glyphs.values.amounts import Amount
from glyphs.values.field import AMOUNTS, BETS, BOARD, POT, SEATS, TOTAL, Field, Role
from glyphs.values.readings import Reading

_ON_THE_TABLE = (*AMOUNTS, Role.NAME, Role.CARD, Role.BOARD, Role.MARKER)


def unseen_fields(found: FoundTable, readings: Mapping[Field, Reading]) -> set[Field]:
    table = _Table(found, readings)
    suspects = [
        *table.hidden(),
        *table.beyond_the_profile(),
        *table.parts_of_seats(),
        *table.button(),
        *table.cards(),
        *table.chips(),
    ]
    return {field for field in suspects if not table.values.get(field)}


class _Table:
    def __init__(self, found: FoundTable, readings: Mapping[Field, Reading]) -> None:
        self._background, self._profile = Background(found), found.placement.profile
        self.values = {field: reading.value for field, reading in readings.items()}
        self._seats = range(1, len(found.placement.anchors))
        self._holders = self._showing(Role.CARD)
        self._seated = self._showing(Role.NAME, Role.STACK, Role.CARD)
        self._bets = {seat: bet for seat in self._seats if (bet := self._amount(SEATS[seat].bet))}
        self._has_board = any(map(self.values.get, BOARD))
        self._has_pot = bool(self._amount(POT) or self._amount(TOTAL))

    def hidden(self) -> Iterator[Field]:
        number = (Role.HAND, Role.GAME) if self._holders else ()
        return filter(self._background.is_hidden, self._blank(*_ON_THE_TABLE, *number))

    def beyond_the_profile(self) -> Iterator[Field]:
        for field in missing_fields(self._profile):
            if not field.seat or field.role is Role.MARKER or field.seat in self._seated:
                yield SEATS[field.seat].card1 if field == Field(field.seat, Role.CARD) else field

    def parts_of_seats(self) -> Iterator[Field]:
        """A player has a stack and a name, unless a label stands in for it or it is one's own."""
        for seat in self._seated:
            name = () if seat == self._profile.spec.own_seat else (SEATS[seat].name,)
            yield from (f for f in (SEATS[seat].stack, *name) if not self._is_labelled(f))

    def button(self) -> Iterator[Field]:
        """Every hand has one. A client that marks the blinds may omit it heads-up, or if dead."""
        markers = {self.values.get(SEATS[seat].marker): seat for seat in self._seats}
        if {"small_blind", "big_blind"} <= markers.keys():
            is_dead = (markers["small_blind"] - 1 or self._seats[-1]) not in self._seated
            if is_dead or len(self._seated) == 2:
                return
        if self._holders or self._has_board or self._has_pot or self._bets:
            yield from self._blank(Role.MARKER)

    def cards(self) -> Iterator[Field]:
        is_contested = self._has_pot and self._has_board
        if len(self._holders) < 2 and (self._has_pot or self._bets):
            # Either the hand is just beginning or ending, or the backs are of another look.
            for field in (SEATS[seat].card1 for seat in self._seated - self._holders):
                if (is_contested and not self._holders) or not self._background.is_bare(field):
                    yield field
        if self._holders and len(self._bets) > 1:  # nobody folds the highest bet
            leaders = [seat for seat, bet in self._bets.items() if bet == max(self._bets.values())]
            if self._holders.isdisjoint(leaders):
                yield from (SEATS[seat].card1 for seat in leaders)
        if self._amount(POT) and not self._has_board and not self._background.is_bare(BOARD[0]):
            yield BOARD[0]

    def chips(self) -> Iterator[Field]:
        """What a total has more than its parts lies somewhere."""
        if self._holders and (self._bets or self._amount(POT)):
            yield from self._blank(Role.TOTAL)
        bets = [SEATS[seat].bet for seat in self._seats]
        rake = Decimal(str(self._profile.spec.rules.get("max_rake", 0))) * self._has_board
        for total, parts, share in (TOTAL, [POT, *bets], 1 - rake), (BETS, bets, 1):
            is_all_read = all(self.values.get(part) is not None for part in parts)
            shortfall = share * self._amount(total) - sum(map(self._amount, parts))
            if is_all_read and shortfall > 0 and len(self._holders) > 1:
                yield from (SEATS[seat].bet for seat in self._holders)
                yield from {POT}.intersection(parts)

    def _is_labelled(self, field: Field) -> bool:
        """Whether a label is shown in the place of a seat's name or stack."""
        specs = self._profile.fields
        if field.seat not in self._showing(Role.LABEL) or field not in specs:
            return False
        label, box = specs[SEATS[field.seat].label].box, specs[field].box
        return label.is_mostly_in(box) or box.is_mostly_in(label)

    def _blank(self, *roles: Role) -> list[Field]:
        return [f for f, value in self.values.items() if value == "" and f.role in roles]

    def _showing(self, *roles: Role) -> set[int]:
        return {f.seat for f, value in self.values.items() if value != "" and f.role in roles}

    def _amount(self, field: Field) -> Decimal:
        value = self.values.get(field)
        return Amount.of(value).value if value else Decimal()
