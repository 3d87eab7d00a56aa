"""Finds the legal courses of a hand that best explain what the screen showed.

A course gives each view a position, and between two views any number of actions may pass unseen.
It is charged one fault for each field that starts to disagree with it. The search keeps every
course within a few faults of the best one, because proving a hand means beating its rivals.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from pipeline.poker.betting import BOARD_SIZE, Kind
from pipeline.reducer.position import Mismatch, Phase, Position
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import BACK, BOARD, FADED, SOLID, View

LEAD = 2
"""Faults by which every rival must lose, on top of twice the best course's own."""

_NARROW_BEAM = 2  # holds every rival that matters to a faultless course
_WIDE_BEAM = 4
_SPARE_STEPS = 5000  # needing more than these means that too much went unseen
_STEPS_PER_VIEW = 100
_NEARBY = 120
_HOPELESS = 6  # faults of the best course in one view
_MAX_UNSEEN_RAISES = 4


class Course(NamedTuple):
    positions: tuple[Position, ...]
    """One for each view."""
    faults: frozenset[tuple[int, str]]
    """(view, field)."""
    mismatches: tuple[set[Mismatch], ...]

    @property
    def end(self) -> Position:
        return self.positions[-1]

    def first_view_with(self, move: int) -> int:
        """The first view by which the move of this number has been made."""
        return next(index for index, at in enumerate(self.positions) if len(at.moves) > move)


class Outcome(NamedTuple):
    courses: list[Course]
    """The best first. They stop short of the last view if the search had to give up there."""
    views_explained: int


def explain(
    starts: Sequence[Position], timeline: Timeline, views: Sequence[View], ranks: Mapping[int, int]
) -> Outcome:
    """Most hands have a faultless course, and few of its rivals need following."""
    outcome = _search(starts, views, ranks, _NARROW_BEAM, cache(partial(is_decisive, timeline)))
    if outcome.views_explained == len(views):
        return outcome
    return _search(starts, views, ranks, _WIDE_BEAM, None)


def is_decisive(timeline: Timeline, index: int, field: str) -> bool:
    """Whether one fault is enough against a rival: neither a misread nor a lost event."""
    if index >= len(timeline.snapshots):
        return False
    run = timeline.run_at(field, index)
    if run.fresh and index == run.snapshots.start:
        is_current = True
    elif field in BOARD:
        is_current = run.value == ""  # play on a street whose card stayed away
    elif field.endswith(".stack"):
        # Chips that never left the only field to show them.
        is_current = run.fresh and not timeline.shows("bet")
    elif run.fresh and run.value in (BACK, SOLID) and run.snapshots.stop < len(timeline.snapshots):
        # Cards that went later had not gone before: a lost event would not have come again.
        later = timeline.run_at(field, run.snapshots.stop)
        is_current = later.value in ("", FADED) and later.steady
    else:
        return False
    return is_current and timeline.lasts(range(index, run.snapshots.stop))


def exact_fits(starts: Sequence[Position], view: View) -> list[Position]:
    """The positions a few steps on that fit a view without fault; none if there may be many."""
    reached = (near for start in starts for near in _Reach(start, view, {}).within(0))
    nearby = list(islice(reached, _NEARBY))
    return [] if len(nearby) == _NEARBY else [at for at in nearby if not at.mismatches(view)]


def _search(
    starts: Sequence[Position],
    views: Sequence[View],
    ranks: Mapping[int, int],
    beam: int,
    rules_out: Callable[[int, str], bool] | None,
) -> Outcome:
    """With `rules_out`, a course ends at its first such fault, and the best must have none."""
    courses = {start: Course((), frozenset(), ()) for start in starts}
    steps, fewest = _SPARE_STEPS, 0
    for index, view in enumerate(views):
        limit = fewest + beam
        found: dict[Position, Course] = {}
        mismatches: dict[Position, set[Mismatch]] = {}
        steps = min(_SPARE_STEPS, steps + _STEPS_PER_VIEW)
        for start, course in courses.items():
            known = course.mismatches[-1] if index else set()
            reach = _Reach(start, view, ranks).within(limit - len(course.faults))
            # What no view asks for yet can as well be done when one does.
            is_content = index < len(views) - 1 and not start.mismatches(view)
            for position in [start] if is_content else reach:
                if (steps := steps - 1) < 0:
                    return _outcome(courses, index)
                if (wrong := mismatches.get(position)) is None:
                    wrong = mismatches[position] = position.mismatches(view)
                new = wrong - known
                count = len(course.faults) + len(new)
                if rules_out and (count >= LEAD or any(rules_out(index, f) for f, _, _ in new)):
                    continue
                if position not in found or count < len(found[position].faults):
                    found[position] = Course(
                        (*course.positions, position),
                        course.faults.union((index, field) for field, _, _ in new),
                        (*course.mismatches, wrong),
                    )
        if rules_out and all(course.faults for course in found.values()):
            return _outcome(courses, index)
        before, fewest = fewest, min(len(course.faults) for course in found.values())
        courses = {end: c for end, c in found.items() if len(c.faults) <= fewest + beam}
        if fewest - before >= _HOPELESS:
            return _outcome(courses, index + 1)
    return _outcome(courses, len(views))


def _outcome(courses: dict[Position, Course], views: int) -> Outcome:
    def merit(end: Position) -> tuple[int, bool]:
        return len(courses[end].faults), not (end.is_settling and end.settlement)

    return Outcome([courses[end] for end in sorted(courses, key=merit)], views)


class _Reach:
    """The positions that may follow one position by the time of one view.

    Chips, folds and streets cannot be taken back, so a step that overshoots the view is sure to
    cost faults. Counting those on the way keeps the walk small.
    """

    def __init__(self, start: Position, view: View, ranks: Mapping[int, int]) -> None:
        self._start, self._view, self._ranks = start, view, ranks
        # Once a pot is paid, stacks no longer tell what was spent.
        self._paid = view.may_be_paid and any(
            shown is not None and shown > player.stack
            for shown, player in zip(view.stacks, start.betting.players, strict=True)
        )

    def within(self, budget: int) -> Iterator[Position]:
        pending = [(self._start, budget, _MAX_UNSEEN_RAISES)]
        while pending:
            position, budget, raises = pending.pop()
            yield position
            if self._view.before_play:
                return
            if position.betting.turn is None:
                swept = position.swept(self._ranks)
                if swept and (left := budget - self._sweep_cost(swept)) >= 0:
                    pending.append((swept, left, raises))
                continue
            budget -= self._view.board_at_most < BOARD_SIZE[position.betting.street]
            if (left := budget - self._fold_cost(position)) >= 0:
                pending.append((position.folded(), left, raises))
            betting = position.betting
            call = min(betting.price, betting.actor.bet + betting.actor.stack)
            if (left := budget - self._payment_cost(position, call)) >= 0:
                pending.append((position.called(), left, raises))
            for total in self._raise_totals(position) if raises else ():
                if (left := budget - self._paid - self._payment_cost(position, total)) >= 0:
                    pending.append((position.raised_to(total), left, raises - 1))

    def _raise_totals(self, position: Position) -> list[int]:
        """The amounts that the view suggests, and the least as a stand-in for an unseen one."""
        betting, view = position.betting, self._view
        if not (legal := betting.raise_range()):
            return []
        earlier = betting.actor.spent - betting.actor.bet
        totals = {legal[0]}
        if self._paid:
            totals.add(legal[-1])
        shown = zip(betting.players, zip(view.stacks, view.bets, strict=True), strict=True)
        for player, (stack, bet) in chain(shown, zip(betting.players, view.hints, strict=False)):
            if bet:
                totals.add(bet)
            if stack is not None:
                spent = player.stack + player.spent - stack
                totals |= {spent - earlier, spent - earlier - (bet or 0)}
        return sorted(total for total in totals if total in legal)

    def _fold_cost(self, position: Position) -> int:
        view, turn, actor = self._view, position.betting.turn, position.betting.actor
        assert turn is not None
        stack, bet = view.stacks[turn], view.bets[turn]
        return (
            (view.holding[turn] is True)
            + self._lacks_label(position, Kind.FOLD)
            + (stack is not None and stack != actor.stack)
            + (bet is not None and bet > actor.bet)
        )

    def _payment_cost(self, position: Position, total: int) -> int:
        view, turn, actor = self._view, position.betting.turn, position.betting.actor
        assert turn is not None
        chips = total - actor.bet
        if not chips:
            return view.labels[turn] == "" and self._lacks_label(position, Kind.CHECK)
        stack, bet = view.stacks[turn], view.bets[turn]
        overspent = stack is not None and stack > actor.stack - chips
        if self._paid:
            return 0
        in_play = view.in_play
        cost = overspent + (
            in_play is not None and position.least_pot + position.all_bets + chips > in_play
        )
        if view.pot is None or view.all_bets is None:
            same_street = view.board_at_least <= BOARD_SIZE[position.betting.street]
            return cost + (same_street and bet is not None and 0 < bet < total)
        if view.pot != position.pot:
            return cost
        unlabelled = view.labels[turn] == "" and not position.brief_labels
        return cost + (bet is not None and bet < total) + unlabelled

    def _lacks_label(self, position: Position, kind: Kind) -> bool:
        """Whether the view is still on this street, and lacks the actor's label."""
        view, betting = self._view, position.betting
        assert betting.turn is not None
        return (
            not position.brief_labels
            and view.labels[betting.turn] not in (kind.value, None)
            and view.pot == position.pot
            and view.board_at_least <= BOARD_SIZE[betting.street]
        )

    def _sweep_cost(self, swept: Position) -> int:
        view = self._view
        if swept.phase is Phase.PAID or swept.is_settling or self._paid:
            return 0
        if view.pot is None or view.pot >= swept.least_pot:
            return 0
        return 1 + sum(map(bool, view.bets))
