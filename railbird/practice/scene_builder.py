"""A scene that changes along a clock. Changes may be put off, so that animations overlap."""

import heapq
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any

from msgspec.structs import replace

from railbird.practice.scene import ChipPlace, Label, Scene, SeatState, Slide

LABEL_MS = 1000
SLIDE_MS = 300
TOTAL_MS = 450
"""After chips leave a stack, the total is the last to follow."""


class SceneBuilder:
    def __init__(self) -> None:
        self.scene = Scene()
        self._now = 0
        self._scenes: list[Scene] = []
        self._due: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()
        self._flashes: dict[int, int] = {}

    def show(self, **changes: Any) -> None:
        self.scene = replace(self.scene, **changes)

    def seat(self, seat: int, player: SeatState | None) -> None:
        others = {number: p for number, p in self.scene.players.items() if number != seat}
        self.show(players=others if player is None else others | {seat: player})

    def change(self, seat: int, **changes: Any) -> None:
        if player := self.scene.players.get(seat):
            self.seat(seat, replace(player, **changes))

    def flash(self, seat: int, label: Label) -> None:
        self._flashes[seat] = flash = next(self._order)

        def fade() -> None:
            if self._flashes[seat] == flash:
                self.change(seat, label=None)

        self.change(seat, label=label)
        self.later(LABEL_MS, fade)

    def slide(
        self,
        seat: int,
        source: ChipPlace,
        target: ChipPlace,
        chips: Decimal,
        raked: Decimal | int = 0,
    ) -> None:
        """Move chips. What is `raked` leaves the source and never arrives."""
        slide = Slide(seat, source, target, chips, self._now, self._now + SLIDE_MS)

        def arrive() -> None:
            self.show(slides=tuple(other for other in self.scene.slides if other is not slide))
            self._add(seat, target, chips - raked)

        self._add(seat, source, -chips)
        self.show(slides=(*self.scene.slides, slide))
        self.later(SLIDE_MS, arrive)
        if source is ChipPlace.STACK:
            self.later(TOTAL_MS, partial(self._add_to_total, chips))
        elif target is ChipPlace.STACK:
            self._add_to_total(-chips)
        elif raked:
            self.later(TOTAL_MS, partial(self._add_to_total, -Decimal(raked)))

    def later(self, delay_ms: int, change: Callable[[], None]) -> None:
        heapq.heappush(self._due, (self._now + delay_ms, next(self._order), change))

    def wait(self, duration_ms: int) -> None:
        end = self._now + duration_ms
        while self._due and self._due[0][0] <= end:
            moment, _, change = heapq.heappop(self._due)
            self._advance(moment)
            change()
        self._advance(end)

    def take(self) -> list[Scene]:
        """The scenes since the last call."""
        scenes, self._scenes = self._scenes, []
        return scenes

    def hold(self) -> None:
        """Add a scene even if nothing has changed, to mark how long the last one lasts."""
        self.show(time_ms=self._now)
        self._scenes.append(self.scene)

    def _advance(self, moment: int) -> None:
        if moment > self._now:
            if not self._scenes or self.scene != self._scenes[-1]:
                self.hold()
            self._now = moment

    def _add(self, seat: int, place: ChipPlace, chips: Decimal) -> None:
        if place is ChipPlace.POT:
            self.show(pot=self.scene.pot + chips)
        else:
            self.change(seat, **{place.value: getattr(self.scene.players[seat], place) + chips})

    def _add_to_total(self, chips: Decimal) -> None:
        self.show(total=self.scene.total + chips)
