"""Fields and moves in plain words."""

from glyphs.values.field import BETS, BOARD, GAME, HAND, POT, TOTAL, Field
from pipeline.poker.betting import Kind, Move
from pipeline.poker.money import to_decimal
from pipeline.reducer.deal.deal import Posts
from pipeline.reducer.search.expected_screen import Mismatch

_TABLE_FIELDS = {
    POT: "the pot",
    BETS: "the sum of the bets",
    TOTAL: "the total pot",
    GAME: "the game number",
    HAND: "the hand number",
    **{field: f"board card {field.index}" for field in BOARD},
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


def describe_field(field: Field) -> str:
    if field.seat:
        return f"seat {field.seat}'s {_SEAT_FIELDS.get(field.part, field.part)}"
    return _TABLE_FIELDS.get(field, field.part)


def describe_posts(one: Posts, other: Posts, decimals: int) -> str:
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
