"""Plays faults at random places into the reducer, and counts the hands that come out wrong.

    python -m benchmarks.gaps [TRIALS [FOLDER...]]

Each FOLDER holds a PokerTH recording as `benchmarks.accuracy` makes them.
"""

import random
import sys
from itertools import cycle, islice
from pathlib import Path

from pipeline.capture.files import open_recording
from tests import samples
from tests.pokerth.truth import read_lines
from tests.reducer import test_noise
from tests.reducer.cash import LOOKS
from tests.reducer.cash_hands import dealt, steals
from tests.reducer.faults import FAULTS, filmed, practised


def tapes(folders):
    for name in (samples.SIX_HANDED, samples.SHORT_STACKS):
        yield name, filmed(samples.frames(name), samples.truth(name))
    for folder in folders:
        frames = (frame for _, frame in samples.capture(open_recording(folder / "frames.mkv")))
        yield folder.name, filmed(frames, read_lines(folder / "truth.jsonl"))
    for name, look in LOOKS.items():
        yield f"{name}, raked", practised(dealt(1, 12, regulars=True), look)
        for players in (2, 3):
            yield f"{name}, {players} players", practised(steals(players, 14, players), look)


def main(trials, folders):
    failures = 0
    for name, tape in tapes(folders):
        rng, wrong = random.Random(name), 0
        for fault in islice(cycle(FAULTS), trials):
            place = tape.any_place(rng)
            if errors := tape.errors(fault, *place):
                wrong += 1
                print(f"    {fault} {place}: {errors[0]}")
        whole = "{} of {} verified".format(*tape.verified)
        print(f"{name:<24} {whole}; {trials} faults, {wrong} with a wrong or doubled hand")
        failures += wrong
    for seed, noise in zip(range(trials), cycle(test_noise.NOISES)):
        test_noise.test_no_wrong_hand_is_verified_and_pokerkit_agrees(seed, noise)
    print(f"{'misread fields':<24} {trials} games, none with a wrong hand")
    return failures


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200, map(Path, sys.argv[2:])) > 0)
