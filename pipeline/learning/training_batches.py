"""A lesson is what was seen during one hand, with what the rules made of it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from glyphs.learning.samples import Sample, SampleVerdict
from pipeline.learning.sample_collector import Sighting
from pipeline.poker.records import Hand
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.reducer.table import Output

MOST_SIGHTINGS = 400
"""For each table, while no hand ends there."""


class Lesson(Struct, frozen=True):
    profile: str
    """Its name."""
    samples: list[Sample]


def testimony_of(outputs: Iterable[Output]) -> list[ConfirmedReading] | None:
    """None unless a hand ends among them. A partial hand has no testimony, but still has names."""
    hands = [output for output in outputs if isinstance(output.record, Hand)]
    return [witness for hand in hands for witness in hand.confirmed] if hands else None


def judged(sightings: Iterable[Sighting], testimony: Iterable[ConfirmedReading]) -> list[Sample]:
    """A value that the rules both confirmed and overruled was read well, at the wrong time."""
    verdicts = {
        (witness.field, witness.value): SampleVerdict.CONFIRMED
        if witness.confirmed
        else SampleVerdict.OVERRULED
        for witness in sorted(testimony, key=lambda witness: witness.confirmed)
    }
    return [
        replace(
            seen.sample,
            verdict=verdicts.get((seen.sample.field, seen.value or ""), SampleVerdict.NONE),
        )
        for seen in sightings
    ]
