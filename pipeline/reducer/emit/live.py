"""Records for a hand still in play. They are provisional: the finished hand has the last word."""

from collections.abc import Iterator
from itertools import takewhile

import msgspec
from msgspec import Struct

from pipeline.poker.betting import BOARD_SIZE, Move
from pipeline.poker.records import (
    Action,
    BettingRecord,
    Hand,
    PrebettingRecord,
    Record,
    Seat,
)
from pipeline.poker.rules import Limit
from pipeline.reducer.config import TableConfig, betting_records
from pipeline.reducer.deal.first_bets import Deal, Doubt, Opening
from pipeline.reducer.deal.start import find_start
from pipeline.reducer.observe.amounts import Scale
from pipeline.reducer.observe.names import latest_name
from pipeline.reducer.observe.stakes import terms_of
from pipeline.reducer.observe.timeline import STEADY_MS, Screen, Timeline
from pipeline.reducer.observe.view import ALL_IN, BOARD, is_face, view_of
from pipeline.reducer.previous_hands import Past
from pipeline.reducer.search.candidates import exact_fits
from pipeline.reducer.search.node import Position


class Commentary(Struct):
    """What subscribers have been told of the current hand."""

    deal: Deal
    opening: Opening
    number: str | None
    scale: Scale
    limit: Limit
    moves: list[Move]
    actions: list[Action]
    told_ms: int
    board: list[str] = msgspec.field(default_factory=list)
    records: int = 1

    def follow(
        self, before: Screen, screen: Screen, time_ms: int, scribe: TableConfig
    ) -> list[BettingRecord]:
        """Tell whatever every exact explanation of this screen agrees on."""
        view = view_of(screen, self.deal.seats, self.scale)
        if scribe.display.labels == "brief":
            view = view._replace(flashes=tuple(self._flashes(before, screen)))
        fits = exact_fits([self._position(scribe)], view)
        if not fits:
            return []
        steps = zip(*(fit.moves for fit in fits), strict=False)
        agreed = [moves[0] for moves in takewhile(lambda moves: len(set(moves)) == 1, steps)]
        for move in agreed[len(self.moves) :]:
            label = view.labels[self.deal.seats.index(move.seat)]
            seen = label in (move.kind.value, ALL_IN)
            self.actions.append(scribe.action(move, seen, time_ms - self.told_ms if seen else None))
            self.moves.append(move)
            self.told_ms = time_ms
        faces = [str(card) for card in takewhile(is_face, map(screen.get, BOARD))]
        disputed = (move for fit in fits for move in fit.moves[len(agreed) :])
        if len(faces) > len(self.board) and all(
            BOARD_SIZE[move.street] >= len(faces) for move in disputed
        ):
            self.board, self.told_ms = faces, time_ms
        heading = scribe.heading(self.number, time_ms)
        news = list(betting_records(heading, self.actions, self.board))[self.records - 1 :]
        self.records += len(news)
        return news

    def _flashes(self, before: Screen, screen: Screen) -> Iterator[tuple[int, int]]:
        board = sum(bool(before.get(field)) for field in BOARD)
        for place, seat in enumerate(self.deal.seats):
            old, new = before.get(f"{seat}.label"), screen.get(f"{seat}.label")
            if new and old not in (None, new):
                yield place, board

    def _position(self, scribe: TableConfig) -> Position:
        position = Position.start(self.deal, self.opening, scribe.playing(limit=self.limit))
        for move in self.moves[len(self.opening.posts) :]:
            position = position.played(move)
        return position


def announce(
    timeline: Timeline, number: str | None, past: Past, scribe: TableConfig
) -> tuple[Commentary, PrebettingRecord] | None:
    """Begin the commentary, once the players and the blinds are beyond doubt."""
    scribe, scale, _ = terms = terms_of(timeline, scribe)
    start = find_start(timeline, number, past, terms)
    if isinstance(start, Doubt) or start.deal.rounded:
        return None
    deal, began_ms = start.deal, timeline.snapshots[start.snapshot].moment.time_ms
    if scribe.rules.cash and timeline.end.time_ms - began_ms < STEADY_MS + scribe.display.lag_ms:
        return None  # more seats may be dealt in
    view = view_of(timeline.snapshots[-1].screen, deal.seats, scale)
    fits = exact_fits([Position.start(deal, opening, scribe) for opening in start.openings], view)
    if len({fit.opening for fit in fits}) != 1:
        return None
    opening = fits[0].opening
    moves = list(fits[0].moves[: len(opening.posts)])
    posts = [scribe.action(move, seen=True, ms=None) for move in moves]
    record = PrebettingRecord(
        **scribe.heading(number, began_ms),
        button=deal.button,
        small_blind=scribe.known(opening.small_blind),
        big_blind=scribe.amount(opening.big_blind),
        seats=tuple(
            Seat(seat, latest_name(timeline, seat), scribe.amount(chips))
            for seat, chips in sorted(deal.stacks)
        ),
        posts=tuple(posts),
    )
    limit = scribe.rules.limit
    return Commentary(deal, opening, number, scale, limit, moves, posts, began_ms), record


def untold(commentary: Commentary | None, hand: Hand, scribe: TableConfig) -> list[Record]:
    """The betting of a verified hand that is yet to be told; after a false step, none."""
    story: list[Record] = [*scribe.story(hand)[:-1]]
    if commentary is None:
        return story
    told = [(action.seat, action.kind, action.chips) for action in commentary.actions]
    true = [(action.seat, action.kind, action.chips) for action in hand.actions]
    on_course = told == true[: len(told)] and len(commentary.board) <= len(hand.board)
    return story[commentary.records :] if on_course else []
