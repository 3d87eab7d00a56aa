"""The worker processes that a hub starts, and replaces when they die or freeze."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import redis
import structlog

from glyphs.errors import RailbirdError
from pipeline.streams import keys
from pipeline.streams.connection import Client, even_if_full, now_ms
from workers.config.settings import Settings
from workers.monitor.heartbeats import Process, State, every_process, heartbeat

log = structlog.get_logger()

_READY_SECONDS = 10
_STOP_SECONDS = 6
_QUICK_DEATH_SECONDS = 10
_QUICK_DEATHS = 3
_LOOK_SECONDS = 1.0
_FROZEN_LOOKS = 25  # not a time, which would also pass while the machine sleeps or Redis hangs

_numbers = count(1)


@dataclass
class _Child:
    id: str
    """Not its pid, which on Windows is that of a launcher."""
    process: subprocess.Popen[bytes]
    only: str | None
    started: float
    frozen_looks: int = 0


class WorkerPool:
    def __init__(self, settings: Settings, client: Client) -> None:
        self._settings, self._client = settings, client
        self._children: list[_Child] = []
        self._quick_deaths = 0
        self._look_at = 0.0

    @property
    def kinds(self) -> set[str | None]:
        return {child.only for child in self._children}

    def start(self, only: str | None = None) -> None:
        environment = os.environ | {
            "RAILBIRD_HOME": str(self._settings.home),
            "RAILBIRD_REDIS_URL": self._settings.url,
        }
        own_id = f"{keys.RUN}/{next(_numbers)}"
        # A session of its own keeps Ctrl-C from it until the hands in flight are stored.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "workers.worker", keys.RUN, own_id, *filter(None, [only])],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._children.append(_Child(own_id, process, only, time.monotonic()))

    def await_ready(self) -> None:
        """Or give up after a while, and leave it to `status` to say that they are not."""
        deadline = time.monotonic() + _READY_SECONDS
        with suppress(redis.RedisError):
            while time.monotonic() < deadline:
                ready = {p.id for p in every_process(self._client).values() if p.queues}
                if all(c.id in ready or c.process.poll() is not None for c in self._children):
                    return
                time.sleep(0.05)

    def replace_failed(self) -> None:
        if time.monotonic() >= self._look_at:
            with suppress(redis.RedisError):
                self._kill_frozen()
            self._look_at = time.monotonic() + _LOOK_SECONDS
        for child in [child for child in self._children if child.process.poll() is not None]:
            self._children.remove(child)
            _release(child)
            quick = time.monotonic() - child.started < _QUICK_DEATH_SECONDS
            self._quick_deaths = self._quick_deaths + 1 if quick else 0
            if self._quick_deaths > _QUICK_DEATHS * (len(self._children) + 1):
                raise RailbirdError("workers keep dying as they start; the log above says why")
            log.warning("worker died and is replaced", status=child.process.returncode)
            self.start(child.only)
            with suppress(redis.RedisError):
                self._report_death(child)

    def stop(self) -> None:
        for child in self._children:
            _release(child)
        for child in self._children:
            try:
                child.process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                child.process.kill()
                child.process.wait()

    def _kill_frozen(self) -> None:
        """It may hold the store's write lock, which only its end gives back."""
        frozen = {p.id for p in every_process(self._client).values() if p.state is not State.ALIVE}
        for child in self._children:
            child.frozen_looks = child.frozen_looks + 1 if child.id in frozen else 0
            if child.frozen_looks == _FROZEN_LOOKS:
                log.warning("a frozen worker is ended", worker=child.process.pid)
                child.process.kill()

    def _report_death(self, child: _Child) -> None:
        machine, pid = socket.gethostname(), child.process.pid
        dead = Process("worker", machine, pid, id=child.id, state=State.DIED, hub=keys.RUN)
        even_if_full(self._client, heartbeat(dead, now_ms(self._client)))


def _release(child: _Child) -> None:
    """Closing its standard input tells a worker to stop."""
    assert child.process.stdin is not None
    child.process.stdin.close()
