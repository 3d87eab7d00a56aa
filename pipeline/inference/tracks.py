"""What was seen over time, grouped by the places in which things keep appearing."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from glyphs.discover.scene import Scene, Thing
from glyphs.image.geometry import Box

T = TypeVar("T")
SeenT = TypeVar("SeenT", bound=Thing)

_LONGEST_MS = 3000  # that one picture counts for, so that a pause does not outweigh the play
_STRAY = 0.05


class Picture(NamedTuple):
    time_ms: int
    scene: Scene


class Footage:
    """Pictures of one table, of which each differs from the one before."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        self.scenes = [picture.scene for picture in pictures]
        self.times = [picture.time_ms for picture in pictures]
        ends = [*self.times[1:], self.times[-1] + _LONGEST_MS // 3]
        self.weights = [min(b - a, _LONGEST_MS) for a, b in zip(self.times, ends, strict=True)]
        self.weight = sum(self.weights)
        self.shown: dict[Thing, list[int]] = defaultdict(list)
        """The pictures that each thing is in."""
        for index, scene in enumerate(self.scenes):
            for thing in chain[Thing](*scene):
                self.shown[thing].append(index)

    def weigh(self, pictures: Iterable[int]) -> int:
        return sum(self.weights[index] for index in pictures)

    def scene_at(self, time_ms: int) -> Scene:
        return self.scenes[bisect_left(self.times, time_ms)]

    def things(self, kind: type[SeenT]) -> list[SeenT]:
        return [thing for thing in self.shown if isinstance(thing, kind)]

    def tracks(
        self, things: Iterable[SeenT], is_near: Callable[[Box, Box], bool]
    ) -> list["Track[SeenT]"]:
        """The longest seen first. Two things that are mostly seen together are in two tracks."""
        groups: list[tuple[list[SeenT], set[int]]] = []
        for thing in sorted(things, key=lambda thing: -self.weigh(self.shown[thing])):
            own = self.shown[thing]
            for members, taken in groups:
                is_free = 2 * len(taken.intersection(own)) < len(own)
                if is_free and is_near(members[0].box, thing.box):
                    members.append(thing)
                    taken.update(own)
                    break
            else:
                groups.append(([thing], set(own)))
        return sorted((Track(self, members) for members, _ in groups), key=lambda t: -t.weight)


def joined(
    tracks: Sequence["Track[SeenT]"], is_near: Callable[["Track[SeenT]", "Track[SeenT]"], bool]
) -> list["Track[SeenT]"]:
    """Two near tracks that are never seen together are one thing, which shifts."""
    found: list[Track[SeenT]] = []
    for track in tracks:
        for place, other in enumerate(found):
            if is_near(other, track) and other.shown.keys().isdisjoint(track.shown):
                found[place] = Track(track.footage, other.things + track.things)
                break
        else:
            found.append(track)
    return found


@dataclass(eq=False)
class Track(Generic[SeenT]):
    footage: Footage
    things: list[SeenT]

    @cached_property
    def shown(self) -> dict[int, SeenT]:
        """By picture, in their order."""
        pairs = ((index, thing) for thing in self.things for index in self.footage.shown[thing])
        return dict(sorted(pairs, key=lambda pair: pair[0]))

    @cached_property
    def weight(self) -> int:
        return self.footage.weigh(self.shown)

    @cached_property
    def box(self) -> Box:
        return usual_box(self.weighed(lambda thing: thing.box))

    def weighed(self, measure: Callable[[SeenT], T]) -> Iterator[tuple[T, int]]:
        return ((measure(t), self.footage.weigh(self.footage.shown[t])) for t in self.things)

    def mean(self, measure: Callable[[SeenT], float]) -> float:
        weighed = [*self.weighed(measure)]
        return sum(value * ms for value, ms in weighed) / max(1, sum(ms for _, ms in weighed))


def usual_box(weighed: Iterable[tuple[Box, int]], stray: float = _STRAY) -> Box:
    """Round them all, but for a small share on each side."""
    boxes = [*weighed]
    left, top, right, bottom = (
        round(quantile(((box.corners[side], ms) for box, ms in boxes), share))
        for side, share in enumerate((stray, stray, 1 - stray, 1 - stray))
    )
    return Box(left, top, max(4, right - left), max(4, bottom - top))


def quantile(weighed: Iterable[tuple[float, int]], share: float) -> float:
    ordered = sorted(weighed)
    left = share * sum(ms for _, ms in ordered)
    for value, ms in ordered:
        if (left := left - ms) < 0:
            return value
    return ordered[-1][0] if ordered else 0
