"""What a table's verified hands tell about its next one."""

from msgspec import Struct

from pipeline.reducer.blinds import Level, level_of, remember
from pipeline.reducer.number import is_next
from pipeline.reducer.position import Position


class Past(Struct, frozen=True):
    levels: tuple[Level, ...] = ()
    number: str | None = None
    stacks: tuple[tuple[int, int], ...] = ()
    """(seat, chips) at the end of the hand with that number."""

    def after(self, number: str | None, end: Position) -> "Past":
        level = level_of(number, end.small_blind)
        seats = (player.seat for player in end.betting.players)
        stacks = tuple(pair for pair in zip(seats, end.stacks, strict=True) if pair[1])
        return Past(tuple(remember(self.levels, level)) if level else (), number, stacks)

    def stacks_for(self, number: str | None) -> dict[int, int] | None:
        return dict(self.stacks) if is_next(self.number, number) else None
