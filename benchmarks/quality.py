"""Degrades PokerTH recordings step by step, and counts the hands that are still exact.

    python -m benchmarks.quality [--chart FILE.svg] [FOLDER...]

Each folder holds a `frames.mkv` and its `truth.jsonl`. Without any, the bundled recordings serve.
"""

import argparse
import logging
from collections import Counter
from pathlib import Path

import structlog

from benchmarks.quality_chart import Panel, Point, chart
from harness import samples
from harness.degrade import compressed, scaled, thinned
from harness.pokerth.truth import differences, grade, hand_id, read_lines
from harness.reducer.screens import hands_of
from pipeline.capture.sources.files import open_recording

SERIES = [
    ("Frames a second", thinned, "g", (10, 5, 2, 1, 0.5)),
    ("H.264 4:2:0, by CRF", compressed, "d", (23, 28, 31, 34, 37, 40)),
    ("Scale", scaled, ".0%", (2, 1.5, 0.75, 0.65, 0.5)),
]


def verdicts(shots, truth):
    tables = {}
    for stream, frame in samples.capture(shots):
        tables.setdefault(stream, []).append(frame)
    hands = [hand for frames in tables.values() for hand in hands_of(samples.outputs(frames))]
    played = {hand_id(each): each for each in truth}
    counts = Counter(exact=list(grade(truth, hands).values()).count("exact"))
    for hand in (hand for hand in hands if hand["status"] == "verified"):
        known = played.get(hand["hand_id"])
        faults = differences(known, hand) if known else ["number"]
        if faults:
            print(f"    {hand['hand_id']} is verified, but differs in {', '.join(faults)}")
            # The rules vouch for all but the names.
            counts["misnamed" if all(f.startswith("name") for f in faults) else "wrong"] += 1
    return counts


def measure(recordings):
    hands = sum(len(truth) for _, truth in recordings)
    for title, degrade, style, steps in SERIES:
        points = []
        for step in steps:
            counts = Counter()
            for video, truth in recordings:
                counts += verdicts(degrade(open_recording(video), step), truth)
            label, exact, wrong = format(step, style), counts["exact"], counts["wrong"]
            points.append(Point(label, exact / hands, wrong / hands))
            print(
                f"{title:<20}{label:>5}  {exact} of {hands} exact, {wrong} falsely verified, "
                f"{counts['misnamed']} with a name missing or wrong"
            )
        yield Panel(title, points)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    recordings = [(f / "frames.mkv", read_lines(f / "truth.jsonl")) for f in arguments.folders]
    bundled = (samples.SIX_HANDED, samples.SHORT_STACKS)
    recordings = recordings or [(samples.video(name), samples.truth(name)) for name in bundled]
    panels = list(measure(recordings))
    if arguments.chart:
        arguments.chart.write_text(chart(panels), "utf-8")


if __name__ == "__main__":
    main()
