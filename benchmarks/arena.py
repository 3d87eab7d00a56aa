"""Every strategy in the arena, and whether Poki and JuariBot beat always-call and random play.

python -m benchmarks.arena [DEALS]
"""

import os
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from railbird import arena
from railbird.cli.output.arena_report import print_results

DEALS = 1_000
SEED = 1
CHALLENGERS = ("poki", "juari-rules", "juari-softmax")
BASELINES = ("call", "random")


def main(deals):
    start = time.process_time()
    results = arena.play(arena.STRATEGIES, deals, seed=SEED)
    print_results(results)
    tests = [
        result
        for result in results
        if result.strategy in CHALLENGERS and set(result.opponents) & set(BASELINES)
    ]
    met = all(result.margin is not None and result.bb_per_100 > result.margin for result in tests)
    print(f"{time.process_time() - start:.0f} s of CPU time. Target {'met' if met else 'MISSED'}.")
    return met


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else DEALS))
