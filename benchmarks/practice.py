"""Draws real cash hands on the practice table, reads them back, and grades them.

    python -m benchmarks.practice [HISTORIES] [--hands N] [--theme T] [--font F] [--keep FOLDER]

Each theme is played in its own font, and then in one that the reader has never seen. In that, the
first twenty hands are counted apart, since the reader is still learning.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import msgspec
from PIL import ImageFont

from glyphs.learning.state import LearningState
from glyphs.profile.spec import load_profile
from glyphs.reader import table_reader
from harness.readback import EXACT, MISSING, PARTIAL, WRONG, captured, grades
from harness.samples import SHARED
from pipeline.client import table_config
from pipeline.messages import FieldBatch
from pipeline.poker.records import Status
from pipeline.reducer.table import Reducer
from pipeline.run import TableRun
from railbird.practice.notation import Notation
from railbird.practice.playback import THEMES, Appearance
from railbird.practice.sources import history_hands
from workers.monitor.logs import configure_logging

OWN, UNSEEN = "own", "unseen"
LEARNING_HANDS = 20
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


def read(hands, look, options):
    """The records, from kept field batches if there are any."""
    parts = [look.theme, look.notation, look.scale, options.fps, len(hands), options.seed]
    parts += [f"crf{options.crf}"] if options.crf else []
    name = "-".join(map(str, [*parts, look.font.stem] if look.font else parts))
    kept = options.keep and options.keep / f"{name}.msgpack"
    profile = load_profile(f"practice-{look.theme}")
    if kept and kept.exists():
        batches = msgspec.msgpack.decode(kept.read_bytes(), type=list[FieldBatch])
        reducer = Reducer(table_config(batches[0].table, profile))
        return [output.record for batch in batches for output in reducer.feed(batch)]
    table, records, batches = TableRun(table_reader(profile), LearningState()), [], []
    for frame in captured(hands, look, options.seed, options.fps, options.crf):
        records += [output.record for output in table.feed(frame)]
        batches += table.batches
    if kept and batches:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(msgspec.msgpack.encode(batches))
    return records


def tally(graded):
    counts = Counter(verdict for verdict, _ in graded)
    return (
        f"{counts[EXACT]} of {counts.total()} exact, {counts[PARTIAL]} partial, "
        f"{counts[MISSING]} missing, {counts[WRONG]} falsely verified"
    )


def measure(hands, look, options):
    began = time.process_time()
    graded = grades(hands, read(hands, look, options), options.seed)
    title = f"{look.theme} in {look.font.stem if look.font else 'its own font'}"
    if look.font:
        print(f"{title}, first {LEARNING_HANDS}: {tally(graded[:LEARNING_HANDS])}")
    counted = graded[LEARNING_HANDS:] if look.font else graded
    print(f"{title}: {tally(counted)}; {time.process_time() - began:.0f} s of CPU")
    for place, (hand, (verdict, why)) in enumerate(zip(hands, graded, strict=True), 1):
        if verdict != EXACT:
            print(f"    {place} ({hand.site} {hand.hand_id}) {verdict}: {why}", flush=True)


def font_file(choice, scratch):
    if choice != UNSEEN:
        return None if choice == OWN else Path(choice)
    built_in = ImageFont.load_default(10)
    (file := Path(scratch, f"{built_in.getname()[0]}.ttf")).write_bytes(built_in.font_bytes)
    return file


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="?", type=Path, default=SHARED.with_name("histories"))
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--theme", choices=THEMES)
    parser.add_argument("--font", help=f"a file, `{OWN}`, or `{UNSEEN}` for Pillow's built-in one")
    parser.add_argument("--amounts", type=Notation, default=Notation.PLAIN)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--fps", type=float, default=10)
    parser.add_argument("--crf", type=int, help="read a video of this H.264 quality")
    parser.add_argument("--keep", type=Path, help="save field batches here, or reuse saved ones")
    options = parser.parse_args()
    configure_logging("benchmark", "warning")
    if not (hands := sample(options.histories, options.hands, options.seed)):
        print(f"Skipped: there are no cash hands in {options.histories}.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        for choice in [options.font] if options.font else [OWN, UNSEEN]:
            font = font_file(choice, scratch)
            for theme in [options.theme] if options.theme else THEMES:
                measure(hands, Appearance(theme, font, options.scale, options.amounts), options)


if __name__ == "__main__":
    main()
