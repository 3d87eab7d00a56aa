"""A screen in the terms of the game: chips, labels, and who holds cards."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.poker.cards import DECK
from pipeline.poker.money import to_units
from pipeline.reducer.timeline import Screen

BACK = "back"
FADED = "faded"
WINNER = "winner"
ALL_IN = "all_in"
BOARD = tuple(f"board{place}" for place in range(1, 6))


class View(NamedTuple):
    """Per-seat values follow the order of the seats given. None is unknown throughout."""

    stacks: tuple[int | None, ...]
    bets: tuple[int | None, ...]
    pot: int | None
    """Earlier streets only."""
    all_bets: int | None
    labels: tuple[str | None, ...]
    holding: tuple[bool | None, ...]
    holding_fields: tuple[str, ...]
    board_at_least: int
    board_at_most: int
    before_play: bool = False
    """The last hand's number is still up, so nobody has acted in this one."""


def view_of(screen: Screen, seats: Sequence[int], decimals: int) -> View:
    board = [screen.get(field) for field in BOARD]
    return View(
        stacks=tuple(units(screen.get(f"{seat}.stack"), decimals) for seat in seats),
        bets=tuple(bet_of(screen, seat, decimals) for seat in seats),
        pot=units(screen.get("pot"), decimals),
        all_bets=units(screen.get("bets"), decimals),
        labels=tuple(screen.get(f"{seat}.label") for seat in seats),
        holding=tuple(is_holding(screen, seat) for seat in seats),
        holding_fields=tuple(
            own if screen.get(own := f"{seat}.own_cards") == FADED else f"{seat}.card1"
            for seat in seats
        ),
        board_at_least=max((n for n, card in enumerate(board, 1) if card), default=0),
        board_at_most=max((n for n, card in enumerate(board, 1) if card != ""), default=0),
    )


@lru_cache(maxsize=4096)
def units(value: str | None, decimals: int) -> int | None:
    return to_units(value, decimals) if value else None


def bet_of(screen: Screen, seat: int, decimals: int) -> int | None:
    value = screen.get(f"{seat}.bet")
    return 0 if value == "" else units(value, decimals)


def chips_of(screen: Screen, seat: int, decimals: int) -> int | None:
    """Stack and bet together: before the flop, what the seat began with. 0 for an empty seat."""
    stack, bet = screen.get(f"{seat}.stack"), bet_of(screen, seat, decimals)
    behind = 0 if stack == "" else units(stack, decimals)
    return None if behind is None or bet is None else behind + bet


def is_holding(screen: Screen, seat: int) -> bool | None:
    """Cards that lie face up tell only by fading: a client leaves its own player's in view."""
    if screen.get(f"{seat}.own_cards") == FADED:
        return False
    cards = screen.get(f"{seat}.card1"), screen.get(f"{seat}.card2")
    return cards == (BACK, BACK) if cards in ((BACK, BACK), ("", "")) else None


def is_opening(screen: Screen) -> bool:
    """Whether this is the first round of betting: chips are out and none has been swept in."""
    return (
        is_zero(screen.get("pot"))
        and not any(screen.get(field) for field in BOARD[:3])
        and any(value for field, value in screen.items() if field.endswith(".bet"))
    )


def is_zero(value: str | None) -> bool:
    return value is not None and not value.strip("0.")


def is_face(value: str | None) -> bool:
    return value in DECK


def number_of(screen: Screen) -> str | None:
    """The client's number for the hand: `hand`, after `game` and a dash if there is one."""
    parts = [screen.get(field) for field in ("game", "hand") if field in screen]
    return "-".join(filter(None, parts)) if all(parts) and "hand" in screen else None
