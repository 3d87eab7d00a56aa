"""Disturbs hands in every way that the tests know, and counts those that are verified and wrong.

    python -m benchmarks.gaps [--trials N] [--seed S] [FOLDER...]

A trial disturbs one hand or more. Each FOLDER holds a PokerTH recording, as `benchmarks.accuracy`
makes them, to disturb beside the bundled ones.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path

from harness import samples
from harness.pokerth.truth import read_lines
from harness.reducer import search
from harness.reducer.tape import filmed
from pipeline.capture.sources.files import open_recording

TRIALS_OF_A_TAPE = 8 * len(search.KINDS)


def tape_of(source, seed):
    if isinstance(source, Path):
        frames = (frame for _, frame in samples.capture(open_recording(source / "frames.mkv")))
        return filmed(frames, read_lines(source / "truth.jsonl"))
    return search.tapes(seed)[source]()


def run(job):
    source, seed = job
    counts = Counter()
    for kind, trial in search.trials(tape_of(source, seed), f"{source} {seed}", TRIALS_OF_A_TAPE):
        counts[kind, "trials"] += 1
        counts[kind, "wrong"] += bool(trial.errors)
        counts.update(("unprovable", fact) for fact in {error.fact for error in trial.unprovable})
        if trial.errors:
            print(f"    {source}, seed {seed}: {trial.what}: {trial.errors[0].detail}", flush=True)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--trials", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    jobs = ((name, seed) for seed in count(options.seed) for name in search.tapes(seed))
    jobs = [*islice(jobs, -(-options.trials // TRIALS_OF_A_TAPE))]
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(run, [(f, options.seed) for f in options.folders] + jobs), Counter())
    kinds = list(dict.fromkeys(search.KINDS))
    for kind in kinds:
        print(f"{kind:<16}{total[kind, 'trials']:>7} trials, {total[kind, 'wrong']} wrong")
    unprovable = {fact: n for (group, fact), n in total.items() if group == "unprovable"}
    print(f"Wrong where nothing else on the screen showed the fact: {unprovable}")
    return any(total[kind, "wrong"] for kind in kinds)


if __name__ == "__main__":
    sys.exit(main())
