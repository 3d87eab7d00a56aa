"""The supervisor of a one-machine set-up: Redis, the store, the dispatcher and some workers."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.metadata import version

import redis
import structlog

from glyphs.errors import RailbirdError
from pipeline.client import usable_own_profiles
from pipeline.learning.exchange import Publisher
from pipeline.learning.library import Library
from pipeline.store.database import StoreError
from pipeline.store.hands import HandStore
from pipeline.streams import keys, notice, profiles
from pipeline.streams.connection import Client, without_password
from workers import credentials
from workers.dispatcher import LIVE_POLL_SECONDS, Dispatcher
from workers.logs import finish_shipping, ship_logs
from workers.redis_checks import check_release, hazards
from workers.settings import Settings
from workers.stages import Stage
from workers.study import QUEUE as STUDY
from workers.study import Tutor
from workers.upkeep import Upkeep

log = structlog.get_logger()

_STOP_SECONDS = 6
_QUICK_DEATH_SECONDS = 10
_QUICK_DEATHS = 3
_PAUSE_SECONDS = 0.05
_STALLED_SECONDS = 120
_LESSON_SECONDS = 10


class Hub:
    def __init__(self, settings: Settings, client: Client, store: HandStore) -> None:
        self.settings, self.client, self.store = settings, client, store
        self._workers: dict[subprocess.Popen[bytes], tuple[float, str | None]] = {}
        self.has_company = notice.read_notice(client) is not None
        """Whether another hub of this store was running already."""
        self._quick_deaths = 0
        self._tutor = Tutor(client, store)

    def start_worker(self, only: str | None = None) -> None:
        environment = os.environ | {
            "RAILBIRD_HOME": str(self.settings.home),
            "RAILBIRD_REDIS_URL": self.settings.url,
        }
        # A session of its own keeps Ctrl-C from it until the hands in flight are stored.
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "workers.worker", *filter(None, [only])],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._workers[worker] = time.monotonic(), only

    def supervise(self, study: bool = True) -> None:
        """Replace workers that have died, and hand out studies. Call it now and then."""
        kinds = {only for _, only in self._workers.values()}
        with suppress(redis.RedisError, StoreError):  # the dispatcher and jobs report these
            if Stage.LEARN not in kinds and self.client.xlen(keys.LESSONS):
                self.start_worker(Stage.LEARN)
            if study:
                self._tutor.poll()
        if study and self._tutor.has_had_work and None in kinds and STUDY not in kinds:
            self.start_worker(STUDY)
        for worker, (started, only) in list(self._workers.items()):
            if worker.poll() is None:
                continue
            del self._workers[worker]
            _release(worker)
            quick = time.monotonic() - started < _QUICK_DEATH_SECONDS
            self._quick_deaths = self._quick_deaths + 1 if quick else 0
            if self._quick_deaths > _QUICK_DEATHS * (len(self._workers) + 1):
                raise RailbirdError("workers keep dying as they start; the log above says why")
            log.warning("worker died and is replaced", status=worker.returncode)
            self.start_worker(only)

    def finish_studies(self) -> Iterator[float]:
        """Yields the share that is done. Stops if no hand is finished for a long time."""
        total = least = self.store.backlog()
        progressed = time.monotonic()
        while least:
            self.supervise()
            time.sleep(_PAUSE_SECONDS * (1 + least / 50_000))
            if (left := self.store.backlog()) != least:
                least, progressed = left, time.monotonic()
            elif time.monotonic() - progressed > _STALLED_SECONDS:
                raise RailbirdError(f"{left:,} hands are not being studied; the log above says why")
            yield max(0, 1 - left / total)

    def finish_lessons(self) -> None:
        """Any that there is no time for wait in Redis for the next run."""
        deadline = time.monotonic() + _LESSON_SECONDS
        with suppress(redis.RedisError):
            while self.client.xlen(keys.LESSONS) and time.monotonic() < deadline:
                self.supervise(study=False)
                time.sleep(_PAUSE_SECONDS)

    def stop_workers(self) -> None:
        for worker in self._workers:
            _release(worker)
        for worker in self._workers:
            try:
                worker.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                worker.kill()
                worker.wait()


@contextmanager
def running_hub(
    settings: Settings,
    workers: int,
    poll_seconds: float = LIVE_POLL_SECONDS,
    listen: tuple[str, int] | None = None,
) -> Iterator[Hub]:
    with ExitStack() as stack:
        settings.make_home()
        if settings.redis_url is None:
            if sys.platform == "win32":
                raise RailbirdError("on Windows, set RAILBIRD_REDIS_URL to a running Redis")
            from workers.private_redis import private_redis

            stack.enter_context(private_redis(settings, listen))
        elif listen:
            raise RailbirdError("--listen is for Railbird's own Redis, and another is configured")
        client = stack.enter_context(closing(settings.connect()))
        ship_logs(client)
        stack.callback(finish_shipping)
        store = stack.enter_context(settings.open_store())
        _check_server(client, settings, store)
        hub, own = Hub(settings, client, store), usable_own_profiles()
        with suppress(redis.exceptions.OutOfMemoryError):  # the chores try again
            profiles.offer(client, own)

        publisher = Publisher(client, Library(settings.home))
        with suppress(redis.RedisError):
            publisher.poll()
        references = tuple(profile.reference for profile in own)
        posted = notice.Notice(store.id, store.where, version("railbird"), profiles=references)
        upkeep = Upkeep(client, settings, posted, own)
        upkeep.announce([])
        dispatcher = Dispatcher(client, [*upkeep.chores, lambda _: publisher.poll()])
        stack.callback(_withdraw, client)
        stop = threading.Event()
        thread = threading.Thread(target=dispatcher.run, args=[stop, poll_seconds], daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set)

        stack.callback(hub.stop_workers)
        for _ in range(workers):
            hub.start_worker()
        yield hub
        hub.finish_lessons()


def _check_server(client: Client, settings: Settings, store: HandStore) -> None:
    where = without_password(settings.url)
    check_release(client, where)
    for warning in hazards(client):
        log.warning(warning)
    with suppress(RailbirdError, redis.ResponseError):  # then this user made no credentials either
        if credentials.separate_places(client):
            credentials.save(client)
    deadline = time.monotonic() + notice.LASTS_SECONDS + 1  # a killed hub's may linger
    while (hub := notice.read_notice(client)) and hub.store_id != store.id:
        if time.monotonic() > deadline:
            raise RailbirdError(
                f"Redis at {where} already serves the store {hub.store}: "
                "use that RAILBIRD_HOME, or another Redis database"
            )
        time.sleep(0.2)


def _withdraw(client: Client) -> None:
    """Another hub of the same store puts the key back at once."""
    with suppress(redis.RedisError):
        client.delete(keys.HUB)


def _release(worker: subprocess.Popen[bytes]) -> None:
    """Closing its standard input tells a worker to stop."""
    assert worker.stdin is not None
    worker.stdin.close()
