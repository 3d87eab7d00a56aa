"""Finds the legal courses of a hand that best explain what the screen showed.

A course gives each view a position, and between two views any number of actions may pass unseen.
It is charged one fault for each field that starts to disagree with it. The search keeps every
course within a few faults of the best one, because proving a hand means beating its rivals.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BACK, BOARD, FADED, SOLID, View
from pipeline.reducer.search.expected_screen import Mismatch
from pipeline.reducer.search.node import Position
from pipeline.reducer.search.successors import Reach

LEAD = 2
"""Faults by which every rival must lose, on top of twice the best course's own."""

_NARROW_BEAM = 2  # holds every rival that matters to a faultless course
_WIDE_BEAM = 4
_SPARE_STEPS = 5000  # needing more than these means that too much went unseen
_STEPS_PER_VIEW = 100
_NEARBY = 120
_HOPELESS = 6  # faults of the best course in one view


class Candidate(NamedTuple):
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
    courses: list[Candidate]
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
    reached = (near for start in starts for near in Reach(start, view, {}).within(0))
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
    courses = {start: Candidate((), frozenset(), ()) for start in starts}
    steps, fewest = _SPARE_STEPS, 0
    for index, view in enumerate(views):
        limit = fewest + beam
        found: dict[Position, Candidate] = {}
        mismatches: dict[Position, set[Mismatch]] = {}
        steps = min(_SPARE_STEPS, steps + _STEPS_PER_VIEW)
        for start, course in courses.items():
            known = course.mismatches[-1] if index else set()
            reach = Reach(start, view, ranks).within(limit - len(course.faults))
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
                    found[position] = Candidate(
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


def _outcome(courses: dict[Position, Candidate], views: int) -> Outcome:
    def merit(end: Position) -> tuple[int, bool]:
        return len(courses[end].faults), not (end.is_settling and end.settlement)

    return Outcome([courses[end] for end in sorted(courses, key=merit)], views)
