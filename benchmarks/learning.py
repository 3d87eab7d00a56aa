"""Learns unknown fonts from real names and stacks, drawn one field at a time.

    python -m benchmarks.learning [HISTORY...] [--hands N] [--pen NAME]

The hands come from PokerStars histories. Stacks that are read right count as confirmed, as the
rules would have it; `benchmarks.practice` has whole tables and the real reducer.
"""

import argparse
import re
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from glyphs.image.geometry import bounds
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.learning.state import LearningState
from glyphs.ocr.field_reader import FieldReader
from glyphs.profile.fields import USUAL_KINDS, FieldSpec
from glyphs.values.field import Field, Role
from glyphs.values.readings import Way
from harness.samples import SHARED
from harness.writing import Pen

WARM_UP = 20
STAGES = (5, 10, WARM_UP, 50, 100, 300, 1000)
DARK_ON_LIGHT = {"ink": (20, 20, 20), "paper": (235, 230, 215)}
PENS = {
    "dejavu": Pen("DejaVuSans.ttf", 13),
    "liberation": Pen("LiberationSans-Regular.ttf", 14, **DARK_ON_LIGHT),
    "roboto": Pen("RobotoCondensed-Bold.ttf", 15, fine=True, noise=2),
    "noto-serif": Pen("NotoSerif-Regular.ttf", 14, fine=True),
    "touching": Pen("DejaVuSerif-Bold.ttf", 13, tracking=-1),
    "small": Pen("NotoSans-Regular.ttf", 11, fine=True, noise=3),
    "mono": Pen("LiberationMono-Regular.ttf", 14),
    "grainy": Pen("Roboto-Regular.ttf", 14, fine=True, noise=14),
    "bookman": Pen("URWBookman-Demi.otf", 14, **DARK_ON_LIGHT),
    "gothic": Pen("URWGothic-Book.otf", 16, fine=True, noise=1),
    "palatino": Pen("P052-Roman.otf", 15, fine=True, **DARK_ON_LIGHT),
    "century": Pen("C059-Roman.otf", 14, noise=1),
}
HISTORY = "histories/pokerstars/zoom-2018/HH20181229-Hydra-2-0.10-0.25-USD-No-Limit-Holdem.txt"


def hands_in(paths):
    for path in paths:
        for hand in path.read_text("utf-8-sig", "replace").split("PokerStars ")[1:]:
            if seats := re.findall(r"^Seat \d+: (.*) \(\$([\d.]+) in chips", hand, re.MULTILINE):
                yield seats


def fields_of(seats):
    for seat, (name, stack) in enumerate(seats, 1):
        yield Field(seat, Role.NAME), name, name
        yield Field(seat, Role.STACK), f"${stack}", stack


def measure(title, pen, hands):
    rng, state = np.random.default_rng(1), LearningState()
    learner, plain = FieldReader().with_glyphs(state.sheets()), FieldReader()
    stage, total, faults = Counter(), Counter(), []
    print(f"{title}\n     hands  recogniser  ms to read  ms to learn  (for each field)")
    for number, seats in enumerate(hands, 1):
        samples = []
        for field, text, truth in fields_of(seats):
            crop = pen.write(text, rng, dimmed=rng.random() < 0.2)
            spec = FieldSpec(bounds(crop), USUAL_KINDS[field.role])
            began = time.process_time()
            reading = learner.read(crop, field, spec)
            stage.update(fields=1, slow=reading.way is Way.RECOGNISER)
            stage["read"] += time.process_time() - began
            if line := learner.line(spec, crop):
                verdict = SampleVerdict.CONFIRMED if reading.value == truth else SampleVerdict.NONE
                sample = Sample.of(field, line, reading.text, reading.way)
                samples.append(replace(sample, verdict=verdict))
            if number > WARM_UP:
                total[spec.kind, "all"] += 1
                if reading.value != truth:
                    total[spec.kind, "wrong" if reading.value else "unreadable"] += 1
                    faults.append(f"{number}: {text!r} as {reading.value!r} ({reading.way})")
                if spec.kind == "text" and number <= WARM_UP + 100:
                    total.update(tried=1, alone=plain.read(crop, field, spec).value == truth)
        began = time.process_time()
        state.learn(samples, number)
        if not (sheets := state.sheets()).is_like(learner.learned):
            learner = learner.with_glyphs(sheets)
        stage["learn"] += time.process_time() - began
        if number in STAGES or number == len(hands):
            slow, read, learn = (stage[key] / stage["fields"] for key in ("slow", "read", "learn"))
            print(f"  to {number:>5}  {slow:>10.1%}  {read * 1e3:>10.1f}  {learn * 1e3:>11.1f}")
            stage.clear()
    for kind, noun in (("text", "names"), ("amount", "stacks")):
        count, wrong, lost = (total[kind, key] for key in ("all", "wrong", "unreadable"))
        share = 1 - (wrong + lost) / count
        print(f"  {count} {noun}: {share:.2%} exact, {wrong} wrong, {lost} unreadable")
    print(
        f"  the recogniser alone: {total['alone'] / total['tried']:.2%} of {total['tried']} names"
    )
    print("".join(f"    {fault}\n" for fault in faults[:20]), end="", flush=True)
    return state


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="*", type=Path, default=[SHARED.parent / HISTORY])
    parser.add_argument("--hands", type=int, default=300)
    parser.add_argument("--pen", choices=PENS, action="append")
    options = parser.parse_args()
    hands = list(islice(hands_in(filter(Path.is_file, options.histories)), options.hands))
    if len(hands) <= WARM_UP:
        print(f"Skipped: it needs more than {WARM_UP} cash hands in PokerStars histories.")
        return
    for name in options.pen or PENS:
        try:
            PENS[name].write("0", np.random.default_rng())
        except OSError:
            print(f"{name}: skipped, as {PENS[name].font} is not installed")
        else:
            measure(name, PENS[name], hands)


if __name__ == "__main__":
    main()
