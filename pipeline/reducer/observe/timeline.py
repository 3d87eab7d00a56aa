"""One hand's field events, arranged by frame and by field."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from pipeline.messages import FieldBatch, FieldEvent, Sight

Screen = dict[str, str | None]
"""What each field reads. Missing and None both mean unknown."""

STEADY_FRAMES = 3
STEADY_MS = 250
_SILENCE_MS = 1100
_SHARP = 0.95  # a reading's confidence


class Moment(NamedTuple):
    seq: int
    time_ms: int


def is_steady(frames: int, ms: int) -> bool:
    """Whether a reading lasted too long to be a passing misread."""
    return frames >= STEADY_FRAMES or ms >= STEADY_MS


def has_lasted(start: Moment, end: Moment) -> bool:
    return is_steady(end.seq - start.seq, end.time_ms - start.time_ms)


def after(screen: Screen, batch: FieldBatch) -> Screen:
    if batch.sight is not Sight.VISIBLE:
        return {}
    screen = screen | {event.field: event.value for event in batch.events}
    for event in batch.events:
        if event.is_sure is False or (event.is_sure and unsure_field(event.field) in screen):
            screen[unsure_field(event.field)] = "" if event.is_sure else event.value
    return screen


def unsure_field(field: str) -> str:
    """Where a screen repeats a name for as long as its spelling is in doubt."""
    return f"{field} in doubt"


class Snapshot(NamedTuple):
    moment: Moment
    screen: Screen
    sight: Sight


@dataclass(slots=True)
class Run:
    """A stretch of snapshots in which one field keeps its value."""

    value: str | None
    snapshots: range
    frames: int
    ms: int
    fresh: bool
    """Reported during this hand, not merely left over from the one before."""

    @property
    def steady(self) -> bool:
        return is_steady(self.frames, self.ms)


class Timeline:
    def __init__(self, before: Screen, batches: Sequence[FieldBatch], end: Moment) -> None:
        self.snapshots: list[Snapshot] = []
        reported: dict[str, set[int]] = defaultdict(set)
        screen = before
        for index, batch in enumerate(batches):
            screen = after(screen, batch)
            self.snapshots.append(Snapshot(Moment(batch.seq, batch.time_ms), screen, batch.sight))
            for event in batch.events:
                reported[event.field].add(index)
        if not any("hand" in snapshot.screen for snapshot in self.snapshots):
            # Only a new number has every field stated again.
            for field in before:
                reported[field].add(0)
        self.before, self.end = before, end
        self._batches, self._reported = batches, reported
        self._runs: dict[str, list[Run]] = {}

    def retold(
        self, screens: Iterable[Screen], first: int = 0, stop: int | None = None
    ) -> "Timeline":
        """Other screens in place of the snapshots from `first` on. The last lasts until `stop`."""
        batches, shown = [], Screen()
        for screen, (moment, _, sight) in zip(screens, self.snapshots[first:], strict=False):
            news = (FieldEvent(f, v) for f, v in screen.items() if f not in shown or shown[f] != v)
            batches.append(FieldBatch(*moment, tuple(news), sight))
            shown = screen
        end = self.snapshots[stop].moment if stop and stop < len(self.snapshots) else self.end
        return Timeline(self.snapshots[first - 1].screen if first else self.before, batches, end)

    def steadied(self) -> "Timeline":
        """Without the readings that passed: a flicker is bridged, and any other is unknown."""
        screens = [dict(snapshot.screen) for snapshot in self.snapshots]
        for field in self.fields():
            runs = self.runs(field)
            values = [self.before.get(field), *(run.value for run in runs), None]
            for place, run in enumerate(runs):
                if not run.steady and values[place] == values[place + 2] is not None:
                    values[place + 1] = values[place]
            for value, group in groupby(zip(runs, values[1:], strict=False), key=itemgetter(1)):
                same = [run for run, _ in group]
                is_sound = _steady_together(same) or (same[0] is runs[0] and value == values[0])
                for index in range(same[0].snapshots.start, same[-1].snapshots.stop):
                    if field in screens[index]:
                        screens[index][field] = value if is_sound else None
        return self.retold(screens)

    def unseen_ms(self, snapshots: range) -> int:
        """For how long the table was not looked at from one snapshot to the last."""
        unseen = 0
        for one, later in pairwise(self.snapshots[max(0, snapshots.start) : snapshots.stop]):
            was_watched = one.sight is Sight.VISIBLE and later.sight is not Sight.MISSED
            stills = (later.moment.seq - one.moment.seq - 1) * was_watched
            unseen += max(0, later.moment.time_ms - one.moment.time_ms - stills * _SILENCE_MS)
        return unseen

    @cached_property
    def frame_ms(self) -> int:
        """The time between two looks at the table, at most."""
        moments = [snapshot.moment for snapshot in self.snapshots]
        pairs = [(one, other) for one, other in pairwise(moments) if one.seq < other.seq]
        return min(((b.time_ms - a.time_ms) // (b.seq - a.seq) for a, b in pairs), default=0)

    def lasts(self, snapshots: range) -> bool:
        return is_steady(*self.span(snapshots))

    def span(self, snapshots: range) -> tuple[int, int]:
        """How many frames and milliseconds some snapshots are known to have lasted."""
        start = self.snapshots[snapshots.start].moment
        if snapshots.stop == len(self.snapshots):
            end = self.end
        elif self.snapshots[snapshots.stop].sight is Sight.MISSED:
            end = self.snapshots[snapshots.stop - 1].moment
        else:
            end = self.snapshots[snapshots.stop].moment
        return end.seq - start.seq, end.time_ms - start.time_ms

    def runs(self, field: str) -> list[Run]:
        if field not in self._runs:
            values = [snapshot.screen.get(field) for snapshot in self.snapshots]
            starts = [i for i, value in enumerate(values) if not i or value != values[i - 1]]
            reported = self._reported.get(field, set())
            self._runs[field] = [
                Run(values[part.start], part, *self.span(part), not reported.isdisjoint(part))
                for part in map(range, starts, [*starts[1:], len(values)])
            ]
        return self._runs[field]

    def is_reported_in(self, field: str, snapshots: Iterable[int]) -> bool:
        return not self._reported.get(field, set()).isdisjoint(snapshots)

    def is_sharp_in(self, field: str, snapshots: Iterable[int]) -> bool:
        """Whether a reading matched its glyphs all but exactly, as none in blurred video does."""
        events = (event for at in snapshots for event in self._batches[at].events)
        return any(event.field == field and event.confidence >= _SHARP for event in events)

    def run_at(self, field: str, index: int) -> Run:
        return next(run for run in self.runs(field) if index in run.snapshots)

    def agreed(self, field: str, wanted: Callable[[str], bool] = bool) -> list[str]:
        """The wanted values that enough of this hand's frames show, in order of appearance."""
        by_value: dict[str, list[Run]] = defaultdict(list)
        for run in self.runs(field):
            if run.fresh and run.value is not None and wanted(run.value):
                by_value[run.value].append(run)
        steady = {
            v: sum(r.ms for r in runs) for v, runs in by_value.items() if _steady_together(runs)
        }
        # At a low frame rate even one look is steady, but it does not stand against many.
        glimpse = 2 * self.frame_ms if max(steady.values(), default=0) >= 4 * self.frame_ms else 0
        return [
            value
            for value, ms in steady.items()
            if ms >= glimpse or not is_steady(0, self.frame_ms)
        ]

    def sole(self, field: str, wanted: Callable[[str], bool] = bool) -> str | None:
        values = self.agreed(field, wanted)
        return values[0] if len(values) == 1 else None

    def latest(self, field: str) -> str | None:
        """The last steady value, whenever it was reported."""
        runs = reversed(self.runs(field))
        return next((run.value for run in runs if run.steady and run.value is not None), None)

    def fields(self) -> list[str]:
        return sorted({*self.before, *self._reported})

    def shows(self, name: str) -> bool:
        """Whether the client has such a field, on the table or at a seat."""
        return any(field.rpartition(".")[2] == name for field in self._reported)

    def seats(self) -> list[int]:
        return seats_of(self.fields())


def seats_of(fields: Iterable[str]) -> list[int]:
    return sorted({int(field.partition(".")[0]) for field in fields if "." in field})


def _steady_together(runs: list[Run]) -> bool:
    return is_steady(sum(run.frames for run in runs), sum(run.ms for run in runs))
