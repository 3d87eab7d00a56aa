"""The fields of one picture that read as blank, though they cannot be taken to be empty.

There are three signs: the profile has no means of seeing the field, something unknown lies in its
box, or the rest of the table says that it must hold something.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from glyphs.locate.background import Background
from glyphs.locate.tables import FoundTable
from glyphs.profile.completeness import blind_spots
from glyphs.profile.fields import role
from glyphs.values.amounts import Amount
from glyphs.values.readings import Reading

_ON_THE_TABLE = ("name", "stack", "bet", "card", "board", "marker", "pot", "total", "bets")


def unseen_fields(sighting: FoundTable, readings: Mapping[str, Reading]) -> set[str]:
    table = _Table(sighting, readings)
    suspects = [
        *(f for f in table.blank(*_ON_THE_TABLE) if table.ground.is_hidden(f)),
        *table.beyond_the_profile(),
        *table.parts_of_seats(),
        *table.button(),
        *table.cards(),
        *table.chips(),
        *table.number(),
    ]
    return {field for field in suspects if not table.values.get(field)}


class _Table:
    def __init__(self, sighting: FoundTable, readings: Mapping[str, Reading]) -> None:
        self.ground, self._profile = Background(sighting), sighting.placement.profile
        self.values = {field: reading.value for field, reading in readings.items()}
        self._seats = range(1, len(sighting.placement.anchors))
        self._holders = [seat for seat in self._seats if self._shows(seat, "card1", "card2")]
        self._seated = [
            seat for seat in self._seats if self._shows(seat, "name", "stack", "card1", "card2")
        ]
        self._bets = {seat: bet for seat in self._seats if (bet := self._amount(f"{seat}.bet"))}
        self._has_board = any(value for f, value in self.values.items() if role(f) == "board")
        self._has_pot = bool(self._amount("pot") or self._amount("total"))

    def blank(self, *roles: str) -> list[str]:
        return [f for f, value in self.values.items() if value == "" and role(f) in roles]

    def beyond_the_profile(self) -> Iterator[str]:
        for field in blind_spots(self._profile):
            seat, _, part = field.rpartition(".")
            if not seat or part == "marker" or int(seat) in self._seated:
                yield f"{seat}.card1" if part == "backs" else field

    def parts_of_seats(self) -> Iterator[str]:
        """A player has a stack and a name, unless a label stands in for it or it is one's own."""
        for seat in self._seated:
            parts = ["stack"] if seat == self._profile.spec.own_seat else ["stack", "name"]
            yield from (f"{seat}.{part}" for part in parts if not self._is_labelled(seat, part))

    def button(self) -> Iterator[str]:
        """Every hand has one. A client that marks the blinds may omit it heads-up, or if dead."""
        markers = {self.values.get(f"{seat}.marker"): seat for seat in self._seats}
        if {"small_blind", "big_blind"} <= markers.keys():
            is_dead = (markers["small_blind"] - 1 or self._seats[-1]) not in self._seated
            if is_dead or len(self._seated) == 2:
                return
        if self._holders or self._has_board or self._has_pot or self._bets:
            yield from self.blank("marker")

    def cards(self) -> Iterator[str]:
        is_contested = self._has_pot and self._has_board
        if len(self._holders) < 2 and (self._has_pot or self._bets):
            # Either the hand is just beginning or ending, or the backs are of another look.
            for seat in set(self._seated) - set(self._holders):
                field = f"{seat}.card1"
                if (is_contested and not self._holders) or not self.ground.is_bare(field):
                    yield field
        if self._holders and len(self._bets) > 1:  # nobody folds the highest bet
            leaders = [seat for seat, bet in self._bets.items() if bet == max(self._bets.values())]
            if set(leaders).isdisjoint(self._holders):
                yield from (f"{seat}.card1" for seat in leaders)
        if self._amount("pot") and not self._has_board and not self.ground.is_bare("board1"):
            yield "board1"

    def chips(self) -> Iterator[str]:
        """What a total has more than its parts lies somewhere."""
        if self._holders and (self._bets or self._amount("pot")):
            yield from self.blank("total")
        bets = [f"{seat}.bet" for seat in self._seats]
        rake = Decimal(str(self._profile.spec.rules.get("max_rake", 0))) * self._has_board
        for total, parts, share in ("total", ["pot", *bets], 1 - rake), ("bets", bets, 1):
            is_all_read = all(self.values.get(part) is not None for part in parts)
            shortfall = share * self._amount(total) - sum(map(self._amount, parts))
            if is_all_read and shortfall > 0 and len(self._holders) > 1:
                yield from (f"{seat}.bet" for seat in self._holders)
                yield from {"pot"}.intersection(parts)

    def number(self) -> Iterator[str]:
        if self._holders:
            yield from (f for f in self.blank("hand", "game") if self.ground.is_hidden(f))

    def _is_labelled(self, seat: int, part: str) -> bool:
        """Whether a label is shown in the place of a seat's name or stack."""
        fields = self._profile.fields()
        if not self._shows(seat, "label") or f"{seat}.{part}" not in fields:
            return False
        label, box = (fields[f"{seat}.{name}"][1].box for name in ("label", part))
        return label.is_mostly_in(box) or box.is_mostly_in(label)

    def _shows(self, seat: int, *parts: str) -> bool:
        return any(self.values.get(f"{seat}.{part}", "") != "" for part in parts)

    def _amount(self, field: str) -> Decimal:
        value = self.values.get(field)
        return Amount.of(value).value if value else Decimal()
