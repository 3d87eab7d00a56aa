"""Both opponent models on real play: trained on some files of hands, and tested on the others.

python -m benchmarks.models [FOLDER]

The folder holds histories in which every player's cards are known; by default, the Pluribus hands.
"""

import os
import sys
import time
from collections import defaultdict
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from harness.real_play import (
    MODELS,
    PLURIBUS,
    TEST_EVERY,
    as_observed,
    base_rate_losses,
    read,
    score,
    split,
    train,
)
from pipeline.models.experience import Experience
from pipeline.models.observations import observations

BITS_TARGET = 1


def with_margin(values, digits=2):
    margin = 1.96 * np.std(values, ddof=1) / len(values) ** 0.5
    return f"{np.mean(values):.{digits}f} ±{margin:.{digits}f}"


def main(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    training, test = (list(read(part)) for part in split(paths))
    if not any(hand.board for hand in test) or not training:
        sys.exit(f"{folder} needs at least {TEST_EVERY} files of hands that reach a flop.")
    start = time.process_time()
    keys = [len(counts) for hand in training for counts in observations(hand).values()]
    each = (time.process_time() - start) / len(training)
    everything = train(training)
    base = base_rate_losses(training, test)
    print(f"Trained on {len(training):,} hands.")
    print(f"Counting takes {each * 1e3:.2f} ms a hand, and {np.mean(keys):.1f} keys a seat.")
    print(f"Tested on {len(test):,} hands with {len(base):,} decisions. All figures are in bits.")
    print(f"The population's base rates have a log-loss of {np.mean(base):.3f}.\n")
    row = "{:<9}{:<20}{:>9}{:>15}{:>13}{:>13}".format
    print(row("Model", "Trained on", "Log-loss", "Under base", "Cards: flop", "last action"))
    lessons = {
        "all cards": everything,
        "showdown cards": train(map(as_observed, training)),
        "population only": (defaultdict(Experience), everything[1]),
        "nothing": train([]),
    }
    scores = {(name, lesson): ([], [], []) for name in MODELS for lesson in lessons}
    for hand in test:  # outermost, so that the work on a board is shared
        for (name, lesson), kept in scores.items():
            for values, more in zip(kept, score(MODELS[name], *lessons[lesson], hand), strict=True):
                values += more
    met = True
    for (name, lesson), (losses, flop, end) in scores.items():
        gains = np.subtract(base, losses)
        figures = with_margin(gains, 3), with_margin(flop), with_margin(end)
        print(row(name, lesson, f"{np.mean(losses):.3f}", *figures))
        if lesson.endswith("cards"):
            met &= gains.mean() > 0 and min(np.mean(flop), np.mean(end)) >= BITS_TARGET
    print(f"\n{len(flop):,} players reached a flop. Targets {'met' if met else 'MISSED'}.")
    return met


if __name__ == "__main__":
    chosen = Path(sys.argv[1]) if sys.argv[1:] else PLURIBUS
    if chosen is PLURIBUS and not chosen.is_dir():
        print("Skipped: the Pluribus hands are not here. Give a folder of hands with all cards.")
    else:
        sys.exit(not main(chosen))
