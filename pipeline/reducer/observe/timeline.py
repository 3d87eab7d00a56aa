"""One hand's field events, arranged by frame and by field."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple, Self

from glyphs.values.field import HAND, Field, Role, Value, parse_field
from pipeline.messages import FieldBatch, Sight
from pipeline.reducer.observe.screen import Screen, after, seats_of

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


class Observation(NamedTuple):
    """A frame in which something changed."""

    moment: Moment
    screen: Screen
    sight: Sight


@dataclass(slots=True)
class Run:
    """A stretch of observations in which one field keeps its value."""

    value: Value
    observations: range
    frames: int
    ms: int
    fresh: bool
    """Reported during this hand, not merely left over from the one before."""

    @property
    def steady(self) -> bool:
        return is_steady(self.frames, self.ms)


@dataclass
class Timeline:
    before: Screen
    observations: list[Observation]
    end: Moment
    _reports: dict[Field, dict[int, float]]
    """The observations at which each field was read, and with what confidence."""

    def __post_init__(self) -> None:
        self._runs: dict[Field, list[Run]] = {}

    @classmethod
    def of(cls, before: Screen, batches: Sequence[FieldBatch], end: Moment) -> Self:
        observations, screen = [], before
        reports: dict[Field, dict[int, float]] = defaultdict(dict)
        for index, batch in enumerate(batches):
            screen = after(screen, batch)
            observations.append(Observation(Moment(batch.seq, batch.time_ms), screen, batch.sight))
            for event in batch.events:
                reports[parse_field(event.field)][index] = event.confidence
        if not any(HAND in observation.screen for observation in observations):
            # Only a new number has every field stated again.
            for field in before:
                reports[field].setdefault(0, 0)
        return cls(before, observations, end, dict(reports))

    def with_screens(
        self, screens: Iterable[Screen], first: int = 0, stop: int | None = None
    ) -> "Timeline":
        """Other screens in place of those from `first` on. The last lasts until `stop`."""
        pairs = zip(self.observations[first:], screens, strict=False)
        observations = [observation._replace(screen=screen) for observation, screen in pairs]
        reports = {}
        for field, own in self._reports.items():
            since = first and self.run_at(field, first).observations.start
            reports[field] = {max(0, at - first): sure for at, sure in own.items() if at >= since}
        end = self.observations[stop].moment if stop and stop < len(self.observations) else self.end
        before = self.observations[first - 1].screen if first else self.before
        return Timeline(before, observations, end, reports)

    def steadied(self) -> "Timeline":
        """Without the readings that passed: a flicker is bridged, and any other is unknown."""
        screens = [dict(observation.screen) for observation in self.observations]
        for field in self.fields:
            runs = self.runs(field)
            values = [self.before.get(field), *(run.value for run in runs), None]
            for place, run in enumerate(runs):
                if not run.steady and values[place] == values[place + 2] is not None:
                    values[place + 1] = values[place]
            for value, group in groupby(zip(runs, values[1:], strict=False), key=itemgetter(1)):
                same = [run for run, _ in group]
                is_sound = _steady_together(same) or (same[0] is runs[0] and value == values[0])
                for index in range(same[0].observations.start, same[-1].observations.stop):
                    if field in screens[index]:
                        screens[index][field] = value if is_sound else None
        return self.with_screens(screens)

    def unseen_ms(self, observations: range) -> int:
        """For how long the table was not looked at from one observation to the last."""
        unseen = 0
        for one, later in pairwise(
            self.observations[max(0, observations.start) : observations.stop]
        ):
            was_watched = one.sight is Sight.VISIBLE and later.sight is not Sight.MISSED
            stills = (later.moment.seq - one.moment.seq - 1) * was_watched
            unseen += max(0, later.moment.time_ms - one.moment.time_ms - stills * _SILENCE_MS)
        return unseen

    @cached_property
    def frame_ms(self) -> int:
        """The time between two looks at the table, at most."""
        moments = [observation.moment for observation in self.observations]
        pairs = [(one, other) for one, other in pairwise(moments) if one.seq < other.seq]
        return min(((b.time_ms - a.time_ms) // (b.seq - a.seq) for a, b in pairs), default=0)

    def lasts(self, observations: range) -> bool:
        return is_steady(*self.span(observations))

    def span(self, observations: range) -> tuple[int, int]:
        """How many frames and milliseconds some observations are known to have lasted."""
        start = self.observations[observations.start].moment
        if observations.stop == len(self.observations):
            end = self.end
        elif self.observations[observations.stop].sight is Sight.MISSED:
            end = self.observations[observations.stop - 1].moment
        else:
            end = self.observations[observations.stop].moment
        return end.seq - start.seq, end.time_ms - start.time_ms

    def runs(self, field: Field) -> list[Run]:
        if field not in self._runs:
            values = [observation.screen.get(field) for observation in self.observations]
            starts = [i for i, value in enumerate(values) if not i or value != values[i - 1]]
            reported = self._reports.get(field, {}).keys()
            self._runs[field] = [
                Run(values[part.start], part, *self.span(part), not reported.isdisjoint(part))
                for part in map(range, starts, [*starts[1:], len(values)])
            ]
        return self._runs[field]

    def is_reported_in(self, field: Field, observations: Iterable[int]) -> bool:
        return not self._reports.get(field, {}).keys().isdisjoint(observations)

    def is_sharp_in(self, field: Field, observations: Iterable[int]) -> bool:
        """Whether a reading matched its glyphs all but exactly, as none in blurred video does."""
        return any(self._reports[field].get(at, 0) >= _SHARP for at in observations)

    def run_at(self, field: Field, index: int) -> Run:
        return next(run for run in self.runs(field) if index in run.observations)

    def agreed(self, field: Field, wanted: Callable[[Value], bool] = bool) -> list[Value]:
        """The wanted values that enough of this hand's frames show, in order of appearance."""
        by_value: dict[Value, list[Run]] = defaultdict(list)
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

    def latest(self, field: Field) -> Value:
        """The last steady value, whenever it was reported."""
        runs = reversed(self.runs(field))
        return next((run.value for run in runs if run.steady and run.value is not None), None)

    @cached_property
    def fields(self) -> list[Field]:
        return sorted({*self.before, *self._reports})

    @cached_property
    def seats(self) -> list[int]:
        return seats_of(self.fields)

    @cached_property
    def roles(self) -> set[Role]:
        """Those that the client shows, on the table or at a seat."""
        return {field.role for field in self.fields}


def _steady_together(runs: list[Run]) -> bool:
    return is_steady(sum(run.frames for run in runs), sum(run.ms for run in runs))
