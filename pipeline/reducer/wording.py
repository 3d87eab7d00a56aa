"""Fields and moves in plain words."""

from pipeline.poker.betting import Kind, Move
from pipeline.poker.money import to_decimal
from pipeline.reducer.position import Mismatch

_TABLE_FIELDS = {
    "pot": "the pot",
    "bets": "the sum of the bets",
    "game": "the game number",
    "hand": "the hand number",
}
_SEAT_FIELDS = {"card1": "first card", "card2": "second card", "own_cards": "hand"}
_MOVES = {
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
    return f"{_describe_field(field)} showed {say(shown)}, not {say(expected)}"


def _describe_field(field: str) -> str:
    seat, _, name = field.rpartition(".")
    if seat:
        return f"seat {seat}'s {_SEAT_FIELDS.get(name, name)}"
    return _TABLE_FIELDS.get(name, name.replace("board", "board card "))


def describe_move(move: Move, decimals: int) -> str:
    amount = str(to_decimal(move.chips, decimals))
    return f"seat {move.seat} {describe_action(move.kind, amount)}"


def describe_action(kind: Kind, amount: str) -> str:
    return _MOVES[kind].format(amount)
