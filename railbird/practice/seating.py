"""Who sits where: players come, go, sit out and top up so that one hand leads to the next."""

from random import Random

from pipeline.formats.text import printable
from pipeline.poker.records import Hand, Seat
from railbird.practice.scene import NOTHING, SeatState
from railbird.practice.scene_builder import LABEL_MS, SceneBuilder

_SITS_OUT = 0.6
"""The chance, each hand, that a player who is not dealt in keeps the seat."""
_LEAVES_EARLY = 0.15
_COMES_EARLY = 0.4


class Seating:
    def __init__(
        self, builder: SceneBuilder, hand: Hand, following: Hand | None, random: Random
    ) -> None:
        self._builder, self._random = builder, random
        self._dealt, self._next = _players(hand), _players(following) if following else {}

    def seat_players(self) -> None:
        """Seat the hand's players with their stacks: all at once if it is another table."""
        builder = self._builder
        if not _meet(builder.scene.players, self._dealt):
            builder.show(players=self._dealt)
            return
        names = {player.name for player in self._dealt.values()}
        for seat, player in builder.scene.players.items():
            if seat not in self._dealt:
                if player.name not in names and self._random.random() < _SITS_OUT:
                    builder.change(seat, sitting_out=True)
                else:
                    builder.seat(seat, None)
        for seat, player in self._dealt.items():
            if builder.scene.players.get(seat) != player:
                builder.seat(seat, player)
                builder.wait(self._random.choice((0, 0, 200)))

    def may_leave(self, seat: int) -> None:
        """A player who has folded, and will not play the next hand, may leave during this one."""
        stays = seat in self._next and self._next[seat].name == self._dealt[seat].name
        if stays or self._random.random() >= _LEAVES_EARLY:
            return
        builder, record = self._builder, self._builder.scene.record

        def leave() -> None:
            scene = builder.scene
            in_play = scene.record == record and scene.total
            if in_play and not scene.players[seat].bet and not scene.slides:
                builder.seat(seat, None)

        builder.later(self._random.randint(LABEL_MS, 4 * LABEL_MS), leave)

    def seat_newcomers(self) -> None:
        """The next hand's newcomers may take their seats during this one."""
        if not _meet(self._dealt, self._next):
            return
        for seat, player in self._next.items():
            present = self._builder.scene.players
            free = seat not in present and all(p.name != player.name for p in present.values())
            if free and self._random.random() < _COMES_EARLY:
                self._builder.seat(seat, player)


def _players(hand: Hand) -> dict[int, SeatState]:
    return {seat.seat: SeatState(_name(seat), seat.stack or NOTHING) for seat in hand.seats}


def _name(seat: Seat) -> str:
    return printable(seat.name or f"Player {seat.seat}")


def _meet(before: dict[int, SeatState], after: dict[int, SeatState]) -> bool:
    """Whether these could be one table at two times. A fast-fold table keeps only its hero."""
    return sum(seat in before and before[seat].name == p.name for seat, p in after.items()) > 1
