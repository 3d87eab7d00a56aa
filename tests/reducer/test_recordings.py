"""Reference recordings through the plain functions. `benchmarks.gaps` takes the longer ones."""

import pytest

from harness import samples
from harness.pokerth.truth import grade, read_lines
from harness.reducer.screens import hands_of
from pipeline.capture.sources.files import open_recording

pytestmark = pytest.mark.skipif(
    not samples.SHARED.is_dir(), reason="needs the reference recordings in ../shared"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "allowed"),
    [("stock_deck", {"exact"}), ("six_maxspeed", {"exact", "partial", "missing"})],
)
def test_a_recording_gives_the_hands_of_its_log_or_says_that_it_cannot(name, allowed):
    sent = samples.capture(open_recording(samples.SHARED / name / "frames.mkv"))
    hands = hands_of(samples.outputs(frame for _, frame in sent))
    grades = grade(read_lines(samples.SHARED / name / "truth.jsonl"), hands).values()
    assert {verdict.partition(":")[0] for verdict in grades} <= allowed
    assert sum(hand["status"] == "verified" for hand in hands) == list(grades).count("exact")
