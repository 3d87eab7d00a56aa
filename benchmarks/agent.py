"""What a live `railbird capture` costs, beside real PokerTH games at the client's default speed.

    python -m benchmarks.agent [--seconds 180] [--tables 0 1 4]

The agent has every profile and a whole 2560x1440 screen to watch. It is measured once it has
settled; its hands are graded against the clients' logs, so that thrift cannot hide a loss.
"""

import argparse
import json
import os
import select
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress

from benchmarks.usage import cpu_seconds, megabytes
from harness.pokerth.client import Client, Desktop, Game
from harness.pokerth.truth import grade, logged_hands
from workers.config.settings import Settings

RAILBIRD = [sys.executable, "-m", "railbird"]
DEFAULT_SPEED = 4
SETTLING_SECONDS = 10


class Meter:
    """Relays one socket to another, and counts the bytes that its callers send."""

    def __init__(self, path, target):
        self.sent, self._target = 0, str(target)
        self._server = socket.create_server(str(path), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            caller, _ = self._server.accept()
            threading.Thread(target=self._relay, args=[caller], daemon=True).start()

    def _relay(self, caller):
        with caller, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
            server.connect(self._target)
            while data := (ready := select.select([caller, server], [], [])[0][0]).recv(1 << 20):
                self.sent += len(data) * (ready is caller)
                (server if ready is caller else caller).sendall(data)


def play(clients, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for client in clients:
            client.play()
        time.sleep(0.2)


def game(index):
    names = [f"{name} {index}" for name in ("Ann", "Bo", "Cyd", "Dee", "Eli", "Flo")]
    offset = 1200 * (index % 2), 700 * (index // 2)
    return Game(names, DEFAULT_SPEED, cash=5000, small_blind=10, offset=offset, seed=index)


def verdicts(client, finished, hands):
    """Of every finished hand but the first, which is dealt before the window is in its place."""
    own = [hand for hand in hands if hand["seats"][0]["name"] in client.game.names]
    truths = list(logged_hands(client.log))[1:finished]
    return [verdict.partition(":")[0] for verdict in grade(truths, own).values()]


def measure(tables, seconds):
    with Desktop(2560, 1440) as desktop:
        settings = Settings(desktop.folder / "home")
        env = {name: os.environ[name] for name in ("PYTHONPATH",) if name in os.environ}
        env["RAILBIRD_HOME"] = str(settings.home)
        desktop.start([*RAILBIRD, "up", "--workers", "1", "--port", "0"], **env)
        while not settings.socket_path.exists():
            time.sleep(0.1)
        meter = Meter(relay := desktop.folder / "relay", settings.socket_path)
        agent = desktop.start([*RAILBIRD, "capture"], RAILBIRD_REDIS_URL=f"unix://{relay}", **env)
        clients = []
        for index in reversed(range(tables)):
            clients.append(Client(desktop, game(index)))
            clients[-1].deal()
        play(clients, SETTLING_SECONDS)

        before = time.monotonic(), cpu_seconds(agent.pid), meter.sent
        play(clients, seconds)
        after = time.monotonic(), cpu_seconds(agent.pid), meter.sent
        assert agent.poll() is None, "the agent ended"
        elapsed, cpu, sent = (end - start for start, end in zip(before, after, strict=True))

        finished = [max(0, client.hands - 1) for client in clients]
        play(clients, 3)
        export = [*RAILBIRD, "export", "--format", "jsonl"]
        lines = subprocess.check_output(export, env=desktop.env | env).splitlines()
        grades = Counter()
        for client, count in zip(clients, finished, strict=True):
            grades.update(verdicts(client, count, list(map(json.loads, lines))))
        share, rate, each = 100 * cpu / elapsed, sent / elapsed / 1000, max(1, tables)
        print(
            f"{tables} tables: {share:.2f}% of a core, {rate:.1f} KB/s, "
            + f"{megabytes(agent.pid):.0f} MB"
            + f"; each {share / each:.2f}% and {rate / each:.1f} KB/s; hands {dict(grades)}"
            * bool(tables)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--tables", type=int, nargs="+", default=[0, 1, 4], choices=range(5))
    options = parser.parse_args()
    for tables in options.tables:
        measure(tables, options.seconds)
