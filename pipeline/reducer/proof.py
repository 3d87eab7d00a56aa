"""Decides whether the best course of a hand is proved. Each check yields its doubts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from pipeline.poker.betting import AGGRESSIVE, Move
from pipeline.poker.money import to_decimal
from pipeline.reducer.cards import Cards
from pipeline.reducer.deal import Doubt
from pipeline.reducer.ending import payout_doubts, showdown_doubts
from pipeline.reducer.position import Mismatch, Phase
from pipeline.reducer.search import Course, Outcome
from pipeline.reducer.timeline import Timeline, is_steady
from pipeline.reducer.view import BOARD, View
from pipeline.reducer.wording import describe_mismatch, describe_move

_LEAD = 2  # faults by which every rival must lose, on top of twice the best course's own
_WITNESSES = 2  # different fields that must show each amount bet
_STALE_AT_ONCE = 3  # this many fields that fail to follow are a wrong course, not lost events


@dataclass
class Proof:
    timeline: Timeline
    views: Sequence[View]
    """One for each snapshot, and perhaps one more: the stacks that the next hand began with."""
    cards: Cards
    outcome: Outcome

    @property
    def best(self) -> Course:
        return self.outcome.courses[0]

    def doubts(self) -> list[Doubt]:
        """The earliest break in the betting, if there is one; else all that is wrong at the end."""
        breaks = [*self._breaks(), *self._rivals()]
        if self.outcome.views_explained < len(self.views):
            problem = "Too much happened between two frames to tell what it was."
            breaks.append(Doubt(problem, self.outcome.views_explained))
        first = min(breaks, key=lambda doubt: doubt.snapshot, default=None)
        reached = self.best.positions[: first.snapshot + 1 if first else None]
        if not reached or reached[-1].phase is Phase.PLAY:
            return [first or Doubt("The end of the hand was not seen.", len(self.views))]
        # Cards that could not be read are why a payout makes no sense, so they come first.
        end = self.best.end
        if unread := self.cards.doubts or [*showdown_doubts(self.timeline, self.cards, end)]:
            return unread
        if first:
            return [first]
        return [*payout_doubts(end, self.views)] or [*self._unwitnessed()]

    def repairs(self) -> list[str]:
        """The amounts and labels that were overruled."""
        return [
            self._describe(index, mismatch) + "."
            for index, field in sorted(self.best.faults)
            for mismatch in self.best.mismatches[index]
            if mismatch[0] == field and mismatch[1] != "" and not isinstance(mismatch[1], bool)
        ]

    def _breaks(self) -> Iterator[Doubt]:
        best, lasting = self.best, Counter[int]()
        for index, field in sorted(best.faults):
            if index < len(self.timeline.snapshots):
                lasting[index] += self.timeline.run_at(field, index).steady
            if lasting[index] == _STALE_AT_ONCE or self._contradicts(index, field):
                mismatch = next(m for m in best.mismatches[index] if m[0] == field)
                yield Doubt(f"No legal play fits: {self._describe(index, mismatch)}.", index)

    def _contradicts(self, index: int, field: str) -> bool:
        """Whether a fault of the best course is a reading that arrived wrong and stayed wrong.

        A misread would have passed, and a lost event would have left a reading that once was right.
        """
        if index >= len(self.timeline.snapshots):
            return False
        run = self.timeline.run_at(field, index)
        explained = range(run.snapshots.start, min(run.snapshots.stop, len(self.best.positions)))
        wrong = [*takewhile(lambda at: self.is_wrong(at, field), explained)]
        if not wrong:
            return False
        # Nothing but its first reading vouches for a stack, so that one must not merely come right.
        earlier = takewhile(lambda other: other is not run, self.timeline.runs(field))
        if field.endswith(".stack") and not any(other.steady and other.value for other in earlier):
            return run.steady
        return is_steady(*self.timeline.span(range(wrong[0], wrong[-1] + 1)))

    def is_wrong(self, index: int, field: str) -> bool:
        return any(wrong == field for wrong, _, _ in self.best.mismatches[index])

    def _rules_out(self, index: int, field: str) -> bool:
        """Whether one fault is enough against a rival: neither a misread nor a lost event."""
        if index >= len(self.timeline.snapshots):
            return False
        run = self.timeline.run_at(field, index)
        if field in BOARD and run.value == "":  # play on a street whose card stayed away
            return is_steady(*self.timeline.span(range(index, run.snapshots.stop)))
        return run.steady and run.fresh and index == run.snapshots.start

    def _rivals(self) -> Iterator[Doubt]:
        best = self.best
        for rival in self.outcome.courses[1:] if best.positions else ():
            ours, theirs = best.end.moves, rival.end.moves
            shared = range(min(len(ours), len(theirs)))
            fork = next((step for step in shared if ours[step] != theirs[step]), None)
            same_blinds = rival.end.small_blind == best.end.small_blind
            own = rival.faults - best.faults
            if (
                (same_blinds and fork is None)
                or len(own) >= _LEAD + 2 * len(best.faults - rival.faults)
                or any(self._rules_out(*fault) for fault in own)
            ):
                continue
            if fork is None or not same_blinds:
                levels = [to_decimal(c.end.small_blind, self._decimals) for c in (best, rival)]
                yield Doubt(f"The small blind may have been {levels[0]} or {levels[1]}.", 0)
            else:
                one, other = (self._move(moves[fork]) for moves in (ours, theirs))
                problem = f"Two sequences fit the {ours[fork].street}: {one}, or {other}."
                yield Doubt(problem, first_view_with(best, fork))

    def _unwitnessed(self) -> Iterator[Doubt]:
        best, end = self.best, self.best.end
        spent: Counter[int] = Counter()
        for number, move in enumerate(end.moves):
            spent[move.seat] += move.chips
            if move.kind in AGGRESSIVE and self._witnesses(spent[move.seat]) < _WITNESSES:
                problem = f"The amount is uncertain where {self._move(move)}."
                yield Doubt(problem, first_view_with(best, number))
        blinds = self._witnesses(end.small_blind) + self._witnesses(end.betting.game.big_blind)
        if blinds < _WITNESSES and not all(post.all_in for post in end.moves[:2]):
            yield Doubt("The blinds were not seen.", 0)
        for index, player in enumerate(end.betting.players):
            if not any(
                run.fresh and self.views[at].stacks[index] == best.positions[at].stacks[index]
                for run in self.timeline.runs(f"{player.seat}.stack")
                for at in run.snapshots
            ):
                yield Doubt(f"The stack of seat {player.seat} was not read in this hand.", 0)

    def _witnesses(self, spent: int) -> int:
        """How many fields showed that somebody had put exactly this much into the hand."""
        fields = set()
        for position, view in zip(self.best.positions, self.views, strict=True):
            for index, player in enumerate(position.betting.players):
                if player.spent == spent:
                    if view.stacks[index] == position.stacks[index] == player.stack:
                        fields.add(f"{player.seat}.stack")
                    if player.bet and view.bets[index] == player.bet:
                        fields.add(f"{player.seat}.bet")
                    if player.bet and view.all_bets == position.all_bets:
                        fields.add("bets")
                    if not player.bet and view.pot == position.pot:
                        fields.add("pot")
        return len(fields)

    def _describe(self, index: int, mismatch: Mismatch) -> str:
        snapshots = self.timeline.snapshots
        moment = snapshots[min(index, len(snapshots) - 1)].moment
        seconds = (moment.time_ms - snapshots[0].moment.time_ms) / 1000
        return f"at {seconds:.1f} s {describe_mismatch(mismatch, self._decimals)}"

    @property
    def _decimals(self) -> int:
        return self.best.end.betting.game.rules.decimals

    def _move(self, move: Move) -> str:
        return describe_move(move, self._decimals)


def first_view_with(course: Course, move: int) -> int:
    """The first view by which the course has made its move of this number."""
    return next(index for index, at in enumerate(course.positions) if len(at.moves) > move)
