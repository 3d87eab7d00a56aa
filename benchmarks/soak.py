"""Whether memory levels off while tables open and close.

    python -m benchmarks.soak [--minutes 60] [--speed 12]

`railbird up` serves a live `railbird capture` beside PokerTH windows that come and go, tables
that play a recording at several times its speed, and a dashboard that is asked for its pages.
"""

import argparse
import os
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from urllib.request import urlopen

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import structlog

from benchmarks.agent import game, play
from benchmarks.feeder import Feeder, Reel
from benchmarks.usage import megabytes
from harness.fleet.servers import RedisServer
from harness.pokerth.client import Client, Desktop
from harness.shell import running_shell, until
from pipeline.streams import keys

TABLES = 3
KEPT_RECORDS = 5000  # the default of 50,000 would not be reached in time
WINDOW_SECONDS = 120
PAGES = "api/summary", "api/pipeline", "api/tables", "api/hands", "api/logs", "metrics"
PERIODS = 6
PROGRESS_TICKS = 60
SLACK_SHARE, SLACK_MB = 0.03, 2


def open_and_close_windows(desktop, stop):
    for index in count():
        client = Client(desktop, game(index % 4))
        client.deal()
        for _ in takewhile(lambda _: not stop.is_set(), range(WINDOW_SECONDS)):
            play([client], 1)
        client.process.terminate()
        if stop.wait(5):
            return


def roles(shell, hub, agent, redis):
    found = {"hub": hub.pid, "agent": agent.pid, "Redis": redis.pid}
    for pid in shell.processes():
        with suppress(OSError):
            if b"workers.worker" in (words := Path(f"/proc/{pid}/cmdline").read_bytes()):
                found[f"{'study ' * (b'study' in words)}worker {pid}"] = pid
    return found


def soak(minutes, speed):
    """Each measure's samples, with the share of the run that had passed."""
    samples, stop, ticks = defaultdict(list), threading.Event(), count()
    with (
        Desktop(2560, 1440) as desktop,
        RedisServer(desktop.folder) as redis,
        running_shell(desktop.folder) as shell,
    ):
        shell.env |= {"RAILBIRD_REDIS_URL": redis.url, "RAILBIRD_KEPT_RECORDS": str(KEPT_RECORDS)}
        hub, agent = shell.up(workers=2), shell.start("capture", DISPLAY=desktop.display)
        address = until(hub.out).split()[-1].rstrip("/")
        feeder = Feeder(redis.url, desktop.folder, Reel(), TABLES, speed)
        windows = threading.Thread(target=open_and_close_windows, args=[desktop, stop], daemon=True)
        windows.start()

        def sample():
            if (tick := next(ticks)) % 5:
                return
            urlopen(f"{address}/{PAGES[tick // 5 % len(PAGES)]}").close()
            sizes = {name: megabytes(pid) for name, pid in roles(shell, hub, agent, redis).items()}
            sizes["Redis's data"] = redis.client.info("memory")["used_memory"] / 1e6
            sizes["Redis's keys"] = redis.client.dbsize()
            for name, size in sizes.items():
                samples[name].append(((time.monotonic() - feeder.began) / minutes / 60, size))
            if tick % PROGRESS_TICKS == 0:
                now = ", ".join(f"{name} {size:.0f}" for name, size in sizes.items())
                print(f"{(time.monotonic() - feeder.began) / 60:4.1f} min: {now}", flush=True)

        feeder.play(minutes * 60, sample)
        assert windows.is_alive() and agent.poll() is None, agent.err()
        stop.set()
        windows.join()
        print(
            f"{len(feeder.sittings)} played tables and {agent.err().count('table found')} windows "
            f"opened; hands {dict(feeder.verdicts())}; {redis.client.xlen(keys.LOGS):,} log events"
        )
    return samples


def report(samples):
    """Returns whether the last period is no higher than the two before it, but for some slack."""
    is_level = True
    print(f"Mean MB, or keys, in each of {PERIODS} equal periods:")
    for name, points in samples.items():
        shares, sizes = np.array(points).T
        periods = np.minimum(shares * PERIODS // 1, PERIODS - 1)
        means = [sizes[periods == period].mean() for period in np.unique(periods)]
        before = max(means[-3:-1], default=0)
        grows = means[-1] > before + max(SLACK_MB, SLACK_SHARE * before)
        print(f"  {name:<20}{''.join(f'{mean:8.1f}' for mean in means)}{'  GROWS' * int(grows)}")
        is_level &= not grows
    return is_level


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--speed", type=float, default=12, help="of the recording")
    options = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    sys.exit(not report(soak(options.minutes, options.speed)))
