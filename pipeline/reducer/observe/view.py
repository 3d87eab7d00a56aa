"""A screen in the terms of the game: chips, labels, and who holds cards."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.poker.cards import DECK
from pipeline.reducer.observe.amounts import Count, Scale
from pipeline.reducer.observe.timeline import Screen

BACK = "back"
SOLID, FADED = "solid", "faded"
WINNER = "winner"
CASH_OUT = "cash_out"
ALL_IN = "all_in"
SITTING_OUT = "sitting_out"
BOARD = tuple(f"board{place}" for place in range(1, 6))
MIDDLE = ("pot", "bets", "total")
_NO_ACTION = {"post", SITTING_OUT, "other", CASH_OUT}


class View(NamedTuple):
    """Per-seat values follow the order of the seats given. None is unknown, or not exact."""

    stacks: tuple[int | None, ...]
    bets: tuple[int | None, ...]
    pot: int | None
    """Earlier streets only."""
    all_bets: int | None
    total: int | None
    labels: tuple[str | None, ...]
    holding: tuple[bool | None, ...]
    holding_fields: tuple[str, ...]
    board_at_least: int
    board_at_most: int
    rounded: tuple[tuple[str, Count], ...]
    hints: tuple[tuple[int | None, int | None], ...]
    """Each seat's stack and bet as they are about to be, rounded or not. They prove nothing."""
    may_be_paid: bool
    """False while bets are out, or nothing has come back to any stack."""
    flashes: tuple[tuple[int, int], ...] = ()
    """For each brief label that has just appeared: its seat's place, and the board before it."""
    before_play: bool = False
    """The last hand's number is still up, so nobody has acted in this one."""

    @property
    def is_cleared(self) -> bool:
        return not self.board_at_most and all(holding is False for holding in self.holding)

    @property
    def in_play(self) -> int | None:
        """The pot and the bets."""
        if self.pot is None or self.all_bets is None:
            return self.total
        return self.pot + self.all_bets


def view_of(screen: Screen, seats: Sequence[int], scale: Scale, soon: Screen | None = None) -> View:
    rounded = []

    def exact(field: str) -> int | None:
        count = scale.read(screen.get(field))
        if count and count.exact is None:
            rounded.append((field, count))
        return count and count.exact

    def hint(field: str) -> int | None:
        count = scale.read((soon or screen).get(field))
        return count and count.shown

    board = [screen.get(field) for field in BOARD]
    labels = (screen.get(f"{seat}.label") for seat in seats)
    return View(
        stacks=tuple(exact(f"{seat}.stack") for seat in seats),
        bets=tuple(0 if screen.get(bet := f"{seat}.bet") == "" else exact(bet) for seat in seats),
        pot=exact("pot"),
        all_bets=exact("bets"),
        total=exact("total"),
        labels=tuple(None if label in _NO_ACTION else label for label in labels),
        holding=tuple(is_holding(screen, seat) for seat in seats),
        holding_fields=tuple(
            own if screen.get(own := f"{seat}.own_cards") == FADED else f"{seat}.card1"
            for seat in seats
        ),
        board_at_least=max((n for n, card in enumerate(board, 1) if card), default=0),
        board_at_most=max((n for n, card in enumerate(board, 1) if card != ""), default=0),
        rounded=tuple(rounded),
        hints=tuple((hint(f"{seat}.stack"), hint(f"{seat}.bet")) for seat in seats)
        if soon or rounded
        else (),
        may_be_paid=not any(screen.get(f"{seat}.bet") for seat in seats),
    )


def blurred(view: View, seats: Sequence[int], margins: Sequence[tuple[int, int, int]]) -> View:
    """Loosen the stacks of those whose first stack may be off by (seat, less, more)."""
    stacks, rounded = list(view.stacks), dict(view.rounded)
    for seat, less, more in margins:
        field, index = f"{seat}.stack", seats.index(seat)
        chips, stacks[index] = stacks[index], None
        if count := rounded.get(field) if chips is None else Count(chips, chips, chips):
            rounded[field] = Count(count.shown, count.least - more, count.most + less)
    return view._replace(stacks=tuple(stacks), rounded=tuple(rounded.items()))


def count_of(screen: Screen, field: str, scale: Scale) -> Count | None:
    """Of a field in which a blank means nothing there."""
    return scale.read("0" if screen.get(field) == "" else screen.get(field))


def chips_of(screen: Screen, seat: int, scale: Scale) -> Count | None:
    """Stack and bet together: before the flop, what the seat began with. 0 for an empty seat."""
    stack, bet = (count_of(screen, f"{seat}.{name}", scale) for name in ("stack", "bet"))
    return stack and bet and Count(*map(int.__add__, stack, bet))


def is_holding(screen: Screen, seat: int) -> bool | None:
    """Cards that lie face up tell only by fading: a client leaves its own player's in view."""
    if screen.get(f"{seat}.own_cards") == FADED:
        return False
    cards = screen.get(f"{seat}.card1"), screen.get(f"{seat}.card2")
    return cards == (BACK, BACK) if cards in ((BACK, BACK), ("", "")) else None


def with_cards(screen: Screen) -> set[int]:
    return {
        int(field.partition(".")[0])
        for field, value in screen.items()
        if value and field.endswith((".card1", ".card2"))
    }


def is_opening(screen: Screen) -> bool:
    """Whether this is the first round of betting: chips are out and none has been swept in."""
    return (
        is_zero(screen.get("pot", "0"))
        and not any(screen.get(field) for field in BOARD[:3])
        and any(value for field, value in screen.items() if field.endswith(".bet"))
    )


def is_idle(screen: Screen) -> bool:
    """Whether the table shows that no chips are in play."""
    middle = [screen[field] for field in MIDDLE if field in screen]
    bets = (value for field, value in screen.items() if field.endswith(".bet"))
    return bool(middle) and all(map(is_zero, middle)) and ("bets" in screen or not any(bets))


def is_zero(value: str | None) -> bool:
    return value is not None and not value.partition("~")[0].strip("0.")


def is_face(value: str | None) -> bool:
    return value in DECK


def number_of(screen: Screen) -> str | None:
    """The client's number for the hand: `hand`, after `game` and a dash if there is one."""
    parts = [screen.get(field) for field in ("game", "hand") if field in screen]
    return "-".join(filter(None, parts)) if all(parts) and "hand" in screen else None
