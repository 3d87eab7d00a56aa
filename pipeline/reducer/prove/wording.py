"""Fields and moves in plain words."""

from pipeline.poker.betting import Kind, Move
from pipeline.poker.money import to_decimal
from pipeline.reducer.deal.first_bets import Opening
from pipeline.reducer.search.expected_screen import Mismatch

_TABLE_FIELDS = {
    "pot": "the pot",
    "bets": "the sum of the bets",
    "total": "the total pot",
    "game": "the game number",
    "hand": "the hand number",
}
_SEAT_FIELDS = {"card1": "first card", "card2": "second card", "own_cards": "hand"}
_MOVES = {
    Kind.POST_ANTE: "posts an ante of {}",
    Kind.POST_STRADDLE: "straddles {}",
    Kind.POST_DEAD: "posts a dead blind of {}",
    Kind.POST_EXTRA: "posts {} to be dealt in",
    Kind.POST_SB: "posts a small blind of {}",
    Kind.POST_BB: "posts a big blind of {}",
    Kind.FOLD: "folds",
    Kind.CHECK: "checks",
    Kind.CALL: "calls {}",
    Kind.BET: "bets {}",
    Kind.RAISE: "raises, adding {}",
}


def describe_mismatch(mismatch: Mismatch, decimals: int) -> str:
    def say(value: object) -> object:
        if isinstance(value, bool):
            return "a card" if value else "nothing"
        return to_decimal(value, decimals) if isinstance(value, int) else value or "nothing"

    field, shown, expected = mismatch
    return f"{describe_field(field)} showed {say(shown)}, not {say(expected)}"


def describe_field(field: str) -> str:
    seat, _, name = field.rpartition(".")
    if seat:
        return f"seat {seat}'s {_SEAT_FIELDS.get(name, name)}"
    return _TABLE_FIELDS.get(name, name.replace("board", "board card "))


def describe_openings(one: Opening, other: Opening, decimals: int) -> str:
    for name, levels in (
        ("small", (one.small_blind, other.small_blind)),
        ("big", (one.big_blind, other.big_blind)),
    ):
        if None not in levels and levels[0] != levels[1]:
            first, second = (to_decimal(level or 0, decimals) for level in levels)
            return f"The {name} blind may have been {first} or {second}."
    return "The chips paid before the deal make up the posts in more than one way."


def describe_move(move: Move, decimals: int) -> str:
    amount = str(to_decimal(move.chips, decimals))
    return f"seat {move.seat} {describe_action(move.kind, amount)}"


def describe_action(kind: Kind, amount: str) -> str:
    return _MOVES[kind].format(amount)
