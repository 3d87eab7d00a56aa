"""Tries profiles on what was seen. The one that proves the most hands is right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from glyphs.discover.profiles import floating_reader
from glyphs.discover.scene import Scene
from glyphs.profile.spec import Profile
from glyphs.values.field import Role
from pipeline.client import table_config
from pipeline.inference.events import Change, EventWriter, Spellings
from pipeline.inference.profile import profile_of
from pipeline.inference.survey import Survey
from pipeline.inference.tracks import Footage
from pipeline.messages import FieldBatch, Sight, TableInfo
from pipeline.poker.records import Hand, Status
from pipeline.reducer.table import Output, Reducer, judge_again

_MORE_LAG_MS, _MOST_LAG_MS = 600, 2000

Looks = Sequence[tuple[Change, Scene]]


class Trial:
    def __init__(self, profile: Profile, looks: Looks, footage: Footage) -> None:
        """The names are spelt as they are in most of the `footage`."""
        self.profile, self._looks, self._footage = profile, looks, footage
        self._config = table_config(TableInfo("trial", profile.reference), profile)

    @cached_property
    def spellings(self) -> dict[int, Spellings]:
        reader, lasted = floating_reader(self.profile), defaultdict[int, Counter[str]](Counter)
        for scene, ms in zip(self._footage.scenes, self._footage.weights, strict=True):
            for seat, (name, _) in reader.plates(scene.texts).items():
                if name and name.is_clear:
                    lasted[seat][name.text] += ms
        return {seat: Spellings(own) for seat, own in lasted.items()}

    @cached_property
    def batches(self) -> list[FieldBatch]:
        writer, reader = EventWriter(), floating_reader(self.profile)
        return [writer.batch(*look, reader, self.spellings) for look in self._looks]

    @cached_property
    def _outputs(self) -> list[Output]:
        """As if the table closed now, so the last is mostly unfinished."""
        reducer = Reducer(replace(self._config, overrules=False))
        batches = [batch for batch in self.batches if batch.sight is not Sight.CLOSED]
        end = self.batches[-1]
        batches.append(FieldBatch(end.seq + 1, end.time_ms, sight=Sight.CLOSED))
        return [out for b in batches for out in reducer.feed(b) if isinstance(out.record, Hand)]

    @property
    def hands(self) -> list[Hand]:
        return [record for record, *_ in self._outputs if isinstance(record, Hand)]

    @property
    def last_problem(self) -> str | None:
        """Of a hand that began and ended in sight. Only the full search finds the real cause."""
        failed = [output.evidence for output in self._outputs[1:-1] if output.evidence][-1:]
        again = (out.record for kept in failed for out in judge_again(kept, self._config, ()))
        return next((r.problems[0] for r in again if isinstance(r, Hand) and r.problems), None)

    @property
    def proved(self) -> int:
        return sum(hand.status is Status.VERIFIED for hand in self.hands)

    @property
    def unproved(self) -> int:
        """Of those that began and ended in sight."""
        return sum(hand.status is not Status.VERIFIED for hand in self.hands[1:-1])

    @property
    def merit(self) -> tuple[int, int]:
        return self.proved, sum(len(hand.actions) for hand in self.hands)


class _Variant(NamedTuple):
    survey: Survey
    least_gain: int
    """In hands. What weakens the proof must help two, or it might be fitted to one wrong hand."""


def best_trial(
    found: Survey, name: str, size: tuple[int, int], looks: Looks, footage: Footage
) -> Trial:
    """A field may have been mistaken for another, and then the hands do better without it."""
    best = Trial(profile_of(found, name, size), looks, footage)
    for place in range(len(_DOUBTED) + 1):
        if len(best.hands) - best.proved <= 1 and best.proved:
            break
        for variant, least_gain in _variant(found, place):
            if len(best.hands) - best.proved < least_gain:
                continue
            trial = Trial(profile_of(variant, name, size), looks, footage)
            is_further = not trial.proved and not best.proved and trial.merit > best.merit
            if trial.proved >= best.proved + least_gain or (is_further and least_gain == 1):
                best, found = trial, variant
    return best


_DOUBTED = {
    Role.HAND: 1,
    Role.MARKER: 2,
    Role.OWN_CARDS: 2,
    Role.LABEL: 2,
    Role.POT: 2,
    Role.TOTAL: 2,
    Role.BET: 2,
}


def _variant(found: Survey, place: int) -> Iterator[_Variant]:
    if place == len(_DOUBTED):
        lag_ms = min(found.display.lag_ms + _MORE_LAG_MS, _MOST_LAG_MS)
        yield _Variant(found._replace(display=structs.replace(found.display, lag_ms=lag_ms)), 2)
        return
    role, least_gain = [*_DOUBTED.items()][place]
    boxes = {field: own for field, own in found.boxes.items() if field.role is not role}
    has_witness = any(field.role in (Role.BET, Role.TOTAL) for field in boxes)
    if len(boxes) < len(found.boxes) and (has_witness or role not in (Role.BET, Role.TOTAL)):
        yield _Variant(found._replace(boxes=boxes), least_gain)
