"""Draws real cash hands on the practice table, reads them back, and grades them.

    python -m benchmarks.practice [HISTORIES] [--hands N] [--theme T] [--font FILE] [--keep FOLDER]

Each theme is played in its own font, and then in one that the reader has never seen.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

import msgspec

from pipeline.client import scribe_for
from pipeline.ocr import FrameReader
from pipeline.poker.records import Status
from pipeline.reducer.table import Reducer
from pipeline.streams.messages import FieldBatch
from railbird.practice.notation import Notation
from railbird.practice.playback import THEMES, Look
from railbird.practice.sources import history_hands
from tests.practice.readback import EXACT, MISSING, PARTIAL, WRONG, captured, grades
from tests.samples import SHARED
from workers.logs import configure_logging

RUN = 10  # consecutive hands, so that a table has a past, and every hand the same chance


def sample(histories, count, seed):
    cash = [
        hand
        for hand in history_hands([histories], lambda *_: None)
        if hand.status is Status.VERIFIED and not hand.tournament
    ]
    runs = [cash[start : start + RUN] for start in range(0, len(cash), RUN)]
    Random(seed).shuffle(runs)
    return [hand for run in runs for hand in run][:count]


def field_batches(hands, look, options):
    name = f"{look.theme}-{look.notation}-{look.scale}-{options.fps}-{len(hands)}-{options.seed}"
    kept = options.keep and options.keep / f"{name}.msgpack"
    if kept and kept.exists():
        return msgspec.msgpack.decode(kept.read_bytes(), type=list[FieldBatch])
    reader = FrameReader()
    frames = captured(hands, look, options.seed, options.fps)
    batches = [batch for frame in frames for batch in reader.feed(frame)]
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(msgspec.msgpack.encode(batches))
    return batches


def reduced(batches):
    reducer = batches and Reducer(scribe_for(batches[0].table))
    return [output.record for batch in batches for output in reducer.feed(batch)]


def measure(hands, look, options):
    began = time.process_time()
    graded = grades(hands, reduced(field_batches(hands, look, options)), options.seed)
    for place, (hand, (verdict, why)) in enumerate(zip(hands, graded, strict=True), 1):
        if verdict != EXACT:
            print(f"    {place} ({hand.site} {hand.hand_id}) {verdict}: {why}")
    counts = Counter(verdict for verdict, _ in graded)
    print(
        f"{look.theme}: {counts[EXACT]} of {counts.total()} exact, {counts[PARTIAL]} partial, "
        f"{counts[MISSING]} missing, {counts[WRONG]} falsely verified; "
        f"{time.process_time() - began:.0f} s of CPU",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="?", type=Path, default=SHARED.with_name("histories"))
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--theme", choices=THEMES)
    parser.add_argument("--amounts", type=Notation, default=Notation.PLAIN)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--fps", type=float, default=10)
    parser.add_argument("--keep", type=Path, help="save field batches here, or reuse saved ones")
    options = parser.parse_args()
    configure_logging("benchmark", "warning")
    if not (hands := sample(options.histories, options.hands, options.seed)):
        print(f"Skipped: there are no cash hands in {options.histories}.")
        return
    for theme in [options.theme] if options.theme else THEMES:
        measure(hands, Look(theme, None, options.scale, options.amounts), options)


if __name__ == "__main__":
    main()
