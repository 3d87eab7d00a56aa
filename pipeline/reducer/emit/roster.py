"""Who sits at a table from hand to hand, so that one sure reading settles a name in them all."""

from decimal import Decimal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from glyphs.values.field import parse_field
from pipeline.messages import Rereading
from pipeline.poker.records import Hand, Respelling, Seat
from pipeline.reducer.observe.names import is_part_of, is_same_player

MOST_HANDS = 100
"""Of one player, that wait for a sure reading."""
MOST_DEPARTED = 120


class Stay(Struct, array_like=True):
    """One player's hands in a row at one seat."""

    seat: int
    name: str
    is_sure: bool
    stack: Decimal | None = None
    """After the last of them."""
    unsure_in: list[str] = msgspec.field(default_factory=list)
    """The ids of those that went out with the name marked."""


class Roster(Struct):
    seated: dict[int, Stay] = msgspec.field(default_factory=dict)
    departed: list[Stay] = msgspec.field(default_factory=list)
    """Those whose names were never sure."""
    rereadings: list[Rereading] = msgspec.field(default_factory=list)
    """Since the last hand."""

    def hear(self, rereadings: tuple[Rereading, ...]) -> None:
        self.rereadings = [*self.rereadings, *rereadings][-MOST_DEPARTED:]

    def settle(self, hand: Hand) -> Hand:
        """The table's next hand, with the names that are known by now, its own and earlier ones."""
        named = [seat for seat in hand.seats if seat.name]
        stays = {seat.seat: self._take(seat, seat.seat not in hand.unsure_names) for seat in named}
        everyone = [*self.departed, *self.seated.values()]
        reread = {(parse_field(one.field).seat, one.was): one.name for one in self.rereadings}
        respellings = []
        for stay in everyone:
            if not stay.is_sure and (name := reread.get((stay.seat, stay.name))):
                stay.name, stay.is_sure = name, True
            if stay.is_sure and stay.unsure_in:
                respellings.append(Respelling(stay.seat, stay.name, tuple(stay.unsure_in)))
                stay.unsure_in = []
        self.departed = [stay for stay in self.departed if stay.unsure_in][-MOST_DEPARTED:]
        self.rereadings = []

        unsure = [stay for stay in stays.values() if not stay.is_sure]
        for stay in unsure:
            stay.unsure_in = [*stay.unsure_in, hand.id][-MOST_HANDS:]
        seats = (replace(s, name=stays[s.seat].name) if s.name else s for s in hand.seats)
        return replace(
            hand,
            seats=tuple(seats),
            unsure_names=tuple(stay.seat for stay in unsure),
            respellings=tuple(respellings),
        )

    def _take(self, seat: Seat, is_sure: bool) -> Stay:
        assert seat.name
        stay, new = self.seated.get(seat.seat), Stay(seat.seat, seat.name, is_sure)
        if stay and _has_kept(stay, seat.stack) and is_part_of(new.name, stay.name):
            new.is_sure = False  # something of the background's own colour may lie on it
        if stay is None or not _goes_on(stay, new, seat.stack):
            if stay:
                self.departed.append(stay)
            stay = self.seated[seat.seat] = new
        elif not stay.is_sure and (new.is_sure or not is_part_of(new.name, stay.name)):
            stay.name, stay.is_sure = new.name, new.is_sure
        stay.stack = None if seat.stack is None or seat.net is None else seat.stack + seat.net
        return stay


def _goes_on(stay: Stay, new: Stay, stack: Decimal | None) -> bool:
    """Two names that were both read surely are two players, however alike."""
    if stay.is_sure and new.is_sure:
        return stay.name == new.name
    if is_same_player(stay.name, new.name):
        return True
    is_cut = any(
        not a.is_sure and is_part_of(a.name, b.name) for a, b in ((stay, new), (new, stay))
    )
    return is_cut and _has_kept(stay, stack)


def _has_kept(stay: Stay, stack: Decimal | None) -> bool:
    return stack is not None and stack == stay.stack
