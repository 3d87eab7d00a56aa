"""Records for a hand still in play. They are provisional: the finished hand has the last word."""

from collections.abc import Sequence
from itertools import takewhile

import msgspec
from msgspec import Struct

from pipeline.poker.betting import Move
from pipeline.poker.records import (
    Action,
    BettingRecord,
    Hand,
    PrebettingRecord,
    Record,
    Seat,
)
from pipeline.reducer import blinds
from pipeline.reducer.deal import Deal, find_deal
from pipeline.reducer.position import Position
from pipeline.reducer.scribe import Scribe, betting_records
from pipeline.reducer.search import exact_fits
from pipeline.reducer.timeline import Screen, Timeline
from pipeline.reducer.view import ALL_IN, BOARD, is_face, view_of


class Commentary(Struct):
    """What subscribers have been told of the current hand."""

    deal: Deal
    number: str
    small_blind: int
    moves: list[Move]
    actions: list[Action]
    told_ms: int
    board: list[str] = msgspec.field(default_factory=list)
    records: int = 1

    def follow(self, screen: Screen, time_ms: int, scribe: Scribe) -> list[BettingRecord]:
        """Tell whatever every exact explanation of this screen agrees on."""
        view = view_of(screen, self.deal.seats, scribe.rules.decimals)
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
        if len(faces) > len(self.board) and all(fit.moves == fits[0].moves for fit in fits):
            self.board, self.told_ms = faces, time_ms
        heading = scribe.heading(self.number, time_ms)
        news = list(betting_records(heading, self.actions, self.board))[self.records - 1 :]
        self.records += len(news)
        return news

    def _position(self, scribe: Scribe) -> Position:
        betting = Position.opening(self.deal, self.small_blind, scribe.rules).betting
        for move in self.moves[2:]:
            betting = betting.play(move)
        return Position(self.small_blind, betting, tuple(self.moves))


def announce(
    timeline: Timeline, number: str, levels: Sequence[blinds.Level], scribe: Scribe
) -> tuple[Commentary, PrebettingRecord] | None:
    """Begin the commentary, once the players and the blinds are beyond doubt."""
    rules = scribe.rules
    deal = find_deal(timeline, rules.decimals)
    if not isinstance(deal, Deal):
        return None
    smalls = blinds.candidates(deal, number, levels, rules)
    view = view_of(timeline.snapshots[-1].screen, deal.seats, rules.decimals)
    fits = exact_fits([Position.opening(deal, small, rules) for small in smalls], view)
    if len({fit.small_blind for fit in fits}) != 1:
        return None
    fit, began_ms = fits[0], timeline.snapshots[0].moment.time_ms
    posts = [scribe.action(move, seen=True, ms=None) for move in fit.moves[:2]]
    record = PrebettingRecord(
        **scribe.heading(number, began_ms),
        button=deal.button,
        small_blind=scribe.amount(fit.small_blind),
        big_blind=scribe.amount(fit.betting.game.big_blind),
        seats=tuple(
            Seat(seat, timeline.sole(f"{seat}.name"), scribe.amount(chips))
            for seat, chips in sorted(deal.stacks)
        ),
        posts=tuple(posts),
    )
    return Commentary(deal, number, fit.small_blind, [*fit.moves[:2]], posts, began_ms), record


def untold(commentary: Commentary | None, hand: Hand, scribe: Scribe) -> list[Record]:
    """The rest of a verified hand's records. After a false step, only how it ended."""
    story: list[Record] = [*scribe.story(hand)]
    if commentary is None:
        return story
    told = [(action.seat, action.kind, action.chips) for action in commentary.actions]
    true = [(action.seat, action.kind, action.chips) for action in hand.actions]
    on_course = told == true[: len(told)] and len(commentary.board) <= len(hand.board)
    return story[commentary.records :] if on_course else story[-1:]
