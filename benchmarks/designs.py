"""Replays videos of generated poker clients, each from an empty home, and grades the hands.

python -m benchmarks.designs [--seeds S ...] [--hands N] [--keep FOLDER]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness.designs.grading import grade
from harness.designs.play import write
from harness.designs.style import design
from harness.shell import BIN, Shell

LEAST_EXACT = 0.95


def measure(seed, count, keep):
    with tempfile.TemporaryDirectory() as scratch:
        folder, d = (keep or Path(scratch)) / f"design-{seed}", design(seed)
        truths = write(folder, d, count)
        # Not `Shell.run`: a design that cannot be read is a result, and must not end the run.
        command = [BIN / "railbird", "replay", "--json", folder / "frames.mkv"]
        done = subprocess.run(command, env=Shell(Path(scratch)).env, capture_output=True, text=True)
        (folder / "output.jsonl").write_text(done.stdout)
    total = grade(truths, [json.loads(line) for line in done.stdout.splitlines()])
    failure = f"; failed: {done.stderr.strip().splitlines()[-1:]}" if done.returncode else ""
    print(f"design {seed} ({d.chairs} seats, {d.pace}): {tally(total)}{failure}", flush=True)
    return total


def tally(total):
    return (
        f"{total['exact']} of {total['hands']} exact, {total['proved']} proved, "
        f"{total['falsely_verified']} falsely verified"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 21))
    parser.add_argument("--hands", type=int, default=8)
    parser.add_argument("--keep", type=Path, help="save the videos, truth and output here")
    options = parser.parse_args()
    total = sum((measure(seed, options.hands, options.keep) for seed in options.seeds), Counter())
    print(f"All: {tally(total)}")
    return int(total["exact"] < LEAST_EXACT * total["hands"] or total["falsely_verified"] > 0)


if __name__ == "__main__":
    sys.exit(main())
