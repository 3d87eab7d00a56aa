"""A training batch is what was seen during one hand, with what the rules made of it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from glyphs.learning.samples import Sample, SampleVerdict
from pipeline.learning.sample_collector import CollectedSample
from pipeline.poker.records import Hand
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.reducer.table import Output

MOST_SAMPLES = 400
"""For each table, while no hand ends there."""


class TrainingBatch(Struct, frozen=True):
    profile: str
    """Its name."""
    samples: list[Sample]


def confirmed_by(outputs: Iterable[Output]) -> list[ConfirmedReading] | None:
    """None unless a hand ends among them. A partial hand confirms nothing, but still has names."""
    hands = [output for output in outputs if isinstance(output.record, Hand)]
    return [reading for hand in hands for reading in hand.confirmed] if hands else None


def with_verdicts(
    collected: Iterable[CollectedSample], readings: Iterable[ConfirmedReading]
) -> list[Sample]:
    """A value that the rules both confirmed and overruled was read well, at the wrong time."""
    verdicts = {
        (one.field, one.value): SampleVerdict.CONFIRMED
        if one.confirmed
        else SampleVerdict.OVERRULED
        for one in sorted(readings, key=lambda one: one.confirmed)
    }
    return [
        replace(
            one.sample,
            verdict=verdicts.get((one.sample.field, one.value or ""), SampleVerdict.NONE),
        )
        for one in collected
    ]
