"""Records new PokerTH games, replays them, and grades the hands against the client's log.

    python -m benchmarks.accuracy [FOLDER]

Recordings that are already in FOLDER are replayed without being recorded again.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness.pokerth.client import DECKS, Game
from harness.pokerth.record import record
from harness.pokerth.truth import grade, read_lines

SYLLABLES = "Ill lI O0 rn Zoë Łuk Åsa ño Çe fi ff TJ Yo AV vv Øy ß ğı Šťa _ - . 7 42 999".split()  # noqa: SIM905
# Players, speed and hands. A hand at speed 4 takes eight times as long as one at speed 10.
PLAN = [
    (5, 4, 6),
    (2, 5, 10),
    (8, 6, 8),
    (3, 7, 16),
    (10, 8, 14),
    (6, 9, 20),
    (4, 9, 24),
    (9, 10, 30),
    (7, 10, 30),
    (2, 10, 30),
]


def games():
    rng = random.Random(2026)
    for index, (players, speed, hands) in enumerate(PLAN):
        names = set()
        while len(names) < players:
            names.add("".join(rng.sample(SYLLABLES, 3)))
        cash = rng.choice([777, 1500, 5000, 123_456])
        game = Game(
            sorted(names),
            speed=speed,
            cash=cash,
            small_blind=cash // rng.choice([20, 50, 100]),
            double_every=rng.randint(2, 6),
            all_in_rate=rng.choice([0.02, 0.1, 0.2]),
            deck=list(DECKS)[index % 3],
            log_panel=bool(index % 2),
            size=(rng.randint(1024, 1500), rng.randint(600, 1000)),
            offset=(rng.randrange(100), rng.randrange(100)),
            seed=index,
        )
        yield f"{players}-players-speed-{speed}", game, hands


def replay(video):
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [sys.executable, "-m", "railbird", "replay", video, "--json"],
            env=os.environ | {"RAILBIRD_HOME": home, "RAILBIRD_LOG_LEVEL": "warning"},
        )
    return [json.loads(line) for line in output.splitlines()]


def main(folder):
    with ProcessPoolExecutor(2) as pool:
        wanted = [(game, hands, folder / name) for name, game, hands in games()]
        for job in [pool.submit(record, *args) for args in wanted if not args[2].exists()]:
            job.result()
    total = Counter()
    for *_, path in wanted:
        grades = grade(read_lines(path / "truth.jsonl"), replay(path / "frames.mkv"))
        counts = Counter(verdict.partition(":")[0] for verdict in grades.values())
        total += counts
        print(f"{path.name:<22} {dict(counts)}")
        for number, verdict in grades.items():
            if verdict != "exact":
                print(f"    {number} {verdict}")
    print(f"{total['exact']} of {total.total()} exact, {total['wrong']} falsely verified")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
