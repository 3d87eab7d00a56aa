"""A hand's views, each with what only the frames around it can tell."""

from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, pairwise

from pipeline.reducer.observe.amounts import Scale
from pipeline.reducer.observe.stakes import Terms
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BACK, MIDDLE, SOLID, View, is_face, view_of

_FADE_MS = 700
"""Folded cards may look solid for this long."""


def views_of(timeline: Timeline, seats: Sequence[int], terms: Terms) -> list[View]:
    """One for each snapshot."""
    scribe, scale, _ = terms
    views = _settled(timeline, seats, scale, scribe.display.lag_ms)
    if not timeline.shows("bet"):
        for at in range(min(_first_rise(timeline, seat, scale) for seat in seats)):
            views[at] = views[at]._replace(may_be_paid=False)
    for place, seat in enumerate(seats):
        if scribe.display.labels == "brief":
            _note_flashes(views, timeline, place, seat)
        if not scribe.rules.cash:
            _note_live_faces(views, timeline, place, seat)
    return views


def _note_flashes(views: list[View], timeline: Timeline, place: int, seat: int) -> None:
    runs = [run for run in timeline.runs(f"{seat}.label") if run.value is not None]
    for earlier, run in pairwise(runs):
        if run.value and run.value != earlier.value:
            at, board = run.snapshots.start, views[earlier.snapshots[-1]].board_at_least
            views[at] = views[at]._replace(flashes=(*views[at].flashes, (place, board)))


def _note_live_faces(views: list[View], timeline: Timeline, place: int, seat: int) -> None:
    """Cards that are turned up, or that lie face up and have yet to fade, were not folded."""
    field = f"{seat}.card1"
    if BACK in timeline.agreed(field):
        runs = (run for run in timeline.runs(field) if run.fresh and run.steady)
        live = [at for run in runs if is_face(run.value) for at in run.snapshots]
    else:
        field = f"{seat}.own_cards"
        solid = next(
            (run.snapshots for run in timeline.runs(field) if run.value == SOLID), range(0)
        )
        wait_ms = _FADE_MS + timeline.frame_ms
        live = [at for at in solid if timeline.span(range(at, solid.stop))[1] >= wait_ms]
    for at in live:
        holding, fields = list(views[at].holding), list(views[at].holding_fields)
        holding[place], fields[place] = True, field
        views[at] = views[at]._replace(holding=tuple(holding), holding_fields=tuple(fields))


def _first_rise(timeline: Timeline, seat: int, scale: Scale) -> int:
    runs = timeline.runs(f"{seat}.stack")
    counts = [(run, count) for run in runs if (count := scale.read(run.value))]
    rises = (run for (_, old), (run, new) in pairwise(counts) if new.shown > old.shown)
    return next((run.snapshots.start for run in rises), len(timeline.snapshots))


def _settled(timeline: Timeline, seats: Sequence[int], scale: Scale, lag_ms: int) -> list[View]:
    """A reading that is about to change counts only where it appeared."""
    snapshots = timeline.snapshots
    if not lag_ms:
        return [view_of(snapshot.screen, seats, scale) for snapshot in snapshots]
    reach = lag_ms + timeline.frame_ms
    now = [dict(snapshot.screen) for snapshot in snapshots]
    soon = [dict(snapshot.screen) for snapshot in snapshots]
    for field in timeline.fields():
        runs = timeline.runs(field)
        for run, following in pairwise(runs):
            ends_ms = snapshots[following.snapshots.start].moment.time_ms
            # A bet may vanish while more chips come, and a sum may arrive already out of date.
            passing = run.ms < reach and (
                field in MIDDLE or (field.endswith(".bet") and not run.value)
            )
            stale = [
                index
                for index in run.snapshots[0 if passing or run.value is None else 1 :]
                if ends_ms - snapshots[index].moment.time_ms < reach
            ]
            if field.endswith(".stack") and run.value is not None:
                stale = [*dropwhile(partial(_is_quiet, timeline, field.partition(".")[0]), stale)]
            for index in stale:
                now[index][field], soon[index][field] = None, following.value
    return [view_of(screen, seats, scale, later) for screen, later in zip(now, soon, strict=True)]


def _is_quiet(timeline: Timeline, seat: str, at: int) -> bool:
    """Whether a snapshot brings no sign of chips that this seat's stack has yet to follow."""
    was, now = (snapshot.screen for snapshot in timeline.snapshots[at - 1 : at + 1])
    fields = (f"{seat}.label", f"{seat}.bet", *MIDDLE)
    return not any(now.get(field) and now[field] != was.get(field) for field in fields)
