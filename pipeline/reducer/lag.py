"""Views of a table whose labels flash, and whose fields trail each other as chips slide."""

from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, pairwise

from pipeline.reducer.display import Display
from pipeline.reducer.scale import Scale
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import MIDDLE, View, view_of


def views_of(
    timeline: Timeline, seats: Sequence[int], scale: Scale, display: Display
) -> list[View]:
    """One for each snapshot."""
    views = _settled(timeline, seats, scale, display.lag_ms)
    if not timeline.shows("bet"):
        for at in range(min(_first_rise(timeline, seat, scale) for seat in seats)):
            views[at] = views[at]._replace(may_be_paid=False)
    for place, seat in enumerate(seats if display.labels == "brief" else ()):
        runs = [run for run in timeline.runs(f"{seat}.label") if run.value is not None]
        for earlier, run in pairwise(runs):
            if run.value and run.value != earlier.value:
                at, board = run.snapshots.start, views[earlier.snapshots[-1]].board_at_least
                views[at] = views[at]._replace(flashes=(*views[at].flashes, (place, board)))
    return views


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
                for index in run.snapshots[0 if passing else 1 :]
                if ends_ms - snapshots[index].moment.time_ms < reach
            ]
            if field.endswith(".stack"):
                stale = [*dropwhile(partial(_is_quiet, timeline, field.partition(".")[0]), stale)]
            for index in stale:
                now[index][field], soon[index][field] = None, following.value
    return [view_of(screen, seats, scale, later) for screen, later in zip(now, soon, strict=True)]


def _is_quiet(timeline: Timeline, seat: str, at: int) -> bool:
    """Whether a snapshot brings no sign of chips that this seat's stack has yet to follow."""
    was, now = (snapshot.screen for snapshot in timeline.snapshots[at - 1 : at + 1])
    fields = (f"{seat}.label", f"{seat}.bet", *MIDDLE)
    return not any(now.get(field) and now[field] != was.get(field) for field in fields)
