"""What a table's verified hands tell about its next one."""

from msgspec import Struct

from pipeline.reducer.blinds import Level, level_of, remember
from pipeline.reducer.number import is_next
from pipeline.reducer.position import Position
from pipeline.reducer.stakes import Blinds


class Past(Struct, frozen=True):
    levels: tuple[Level, ...] = ()
    number: str | None = None
    stacks: tuple[tuple[int, int], ...] = ()
    """(seat, chips) at the end of the hand with that number."""
    blinds: Blinds | None = None

    def after(self, number: str | None, end: Position) -> "Past":
        blinds = Blinds(end.opening.small_blind, end.opening.big_blind)
        if end.betting.game.rules.cash:
            return Past(blinds=blinds)
        level = level_of(number, blinds.small or 0)
        seats = (player.seat for player in end.betting.players)
        stacks = tuple(pair for pair in zip(seats, end.stacks, strict=True) if pair[1])
        return Past(tuple(remember(self.levels, level)) if level else (), number, stacks)

    def stacks_for(self, number: str | None) -> dict[int, int] | None:
        return dict(self.stacks) if is_next(self.number, number) else None
