"""An rq worker that stays in one process, so glyph sheets and pictures stay loaded."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis
import structlog
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from glyphs.errors import RailbirdError
from pipeline.store.database import StoreError
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, client_for, in_words
from pipeline.streams.hub_info import read_hub_info
from workers.config.settings import Settings
from workers.jobs import rebuild, study, wake
from workers.jobs.hub_store import hub_store
from workers.jobs.stages import Stage
from workers.monitor.logs import configure_logging, describe_process, missed_if_it_fails, ship_logs

log = structlog.get_logger()

_SIGN_OF_LIFE_SECONDS = 30
_BEAT_SECONDS = 1
_RETRY_SECONDS = 0.25
_STOP_SECONDS = 5
_STUDY_NICENESS = 10


class Worker(SimpleWorker):
    """Where rq's own would quit, because Redis is away or full, this one carries on."""

    pubsub_thread: Any
    _beat_at = 0.0
    _trouble: Exception | None = None

    @property
    def dequeue_timeout(self) -> int:
        """Short, so that an idle worker soon notices a Redis that is full or out of reach."""
        return _BEAT_SECONDS

    def work(self, *arguments: Any, **options: Any) -> bool:
        if not structlog.is_configured():  # under plain `rq worker`
            configure_logging("worker")
        describe_process(queues=tuple(self.queue_names()))
        ship_logs(self.connection)
        log.info("worker ready", queues=" ".join(self.queue_names()))
        with missed_if_it_fails():
            return self._keep_working(*arguments, **options)

    def _keep_working(self, *arguments: Any, **options: Any) -> bool:
        has_worked = False
        with suppress(StopRequested):
            while True:
                with suppress(StopRequested), self._pausing():
                    self.connection.delete(self.key)  # rq refuses a name that seems alive
                    has_worked |= super().work(*arguments, **options)
                if self._shutdown_requested_date or not self._trouble:
                    break
                self._sit_out(self._trouble)
        if isinstance(self._trouble, RailbirdError):
            raise self._trouble
        return has_worked

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """rq asks for three with every job, each of three round trips."""
        if pipeline is not None:
            super().heartbeat(timeout, pipeline)
        elif time.monotonic() >= self._beat_at:
            with self._pausing():
                if not self.connection.hexists(self.key, "birth"):
                    raise redis.ConnectionError("it has forgotten this worker")
                check_version(self.connection)
                super().heartbeat(timeout)
            self._beat_at = time.monotonic() + _BEAT_SECONDS / 2

    def execute_job(self, *arguments: Any) -> None:
        with self._pausing():
            super().execute_job(*arguments)

    def check_for_suspension(self, burst: bool) -> None:
        with self._pausing():
            super().check_for_suspension(burst)

    def dequeue_job_and_maintain_ttl(self, *arguments: Any) -> Any:
        with self._pausing():
            return super().dequeue_job_and_maintain_ttl(*arguments)

    def run_maintenance_tasks(self) -> None:
        with self._pausing():
            super().run_maintenance_tasks()  # type: ignore[no-untyped-call]

    def handle_exception(self, job: Any, *exc_info: Any) -> None:
        if not isinstance(exc_info[1], redis.RedisError):
            super().handle_exception(job, *exc_info)

    def set_shutdown_requested_date(self) -> None:
        with suppress(redis.RedisError):  # it runs in a signal handler, in the middle of a job
            super().set_shutdown_requested_date()  # type: ignore[no-untyped-call]

    def subscribe(self) -> None:
        """As rq does it, but with a short poll: its own can hold up a shutdown for a minute."""
        self.pubsub = self.connection.pubsub()
        self.pubsub.subscribe(**{self.pubsub_channel_name: self.handle_payload})
        self.pubsub_thread = self.pubsub.run_in_thread(
            sleep_time=0.2, daemon=True, exception_handler=lambda *_: time.sleep(_RETRY_SECONDS)
        )

    def teardown(self) -> None:
        with suppress(redis.RedisError):
            self.register_death()  # type: ignore[no-untyped-call]
        self.pubsub_thread.stop()

    @contextmanager
    def _pausing(self) -> Iterator[None]:
        """Leaves rq's loop by its one quiet exit."""
        try:
            yield
        except (redis.RedisError, RailbirdError) as error:
            self._trouble = self._trouble or error
            raise StopRequested from error

    def _sit_out(self, trouble: Exception) -> None:
        if isinstance(trouble, RailbirdError):
            raise StopRequested
        log.warning("the worker waits for Redis", cause=in_words(trouble))
        while not self._shutdown_requested_date:
            self._state = WorkerStatus.BUSY  # a signal must not break into a job
            with suppress(redis.RedisError):
                try:
                    self.connection.hset(self.key, "state", "waiting")
                    self._trouble = None
                    return
                except redis.exceptions.OutOfMemoryError:
                    self._drain_unasked()
            time.sleep(_RETRY_SECONDS)
        raise StopRequested

    def _drain_unasked(self) -> None:
        """A full Redis takes no rq jobs, and only draining it makes room."""
        for stage in (stage for stage in Stage if stage in self.queue_names()):
            tables = frames.tables(self.connection) if stage.is_by_table else [keys.EVERY_TABLE]
            wake.drain(self.connection, stage, tables)


def check_version(client: Client) -> bool:
    """Returns whether there is a hub."""
    if (notice := read_hub_info(client)) and (objection := notice.objection("worker")):
        raise RailbirdError(objection)
    return notice is not None


def work(client: Client, only: str | None = None) -> None:
    """Serve jobs until a signal says to stop: those that read tables, or `only` one queue's."""
    ship_logs(client)
    try:
        if not check_version(client):
            log.warning("waiting for a hub: run `railbird up` with this Redis")
    except redis.RedisError as error:
        log.warning("the worker waits for Redis", cause=in_words(error))
    while (names := _queue_names(client, only)) is None:
        time.sleep(_RETRY_SECONDS)
    if only == study.QUEUE and hasattr(os, "nice"):
        os.nice(_STUDY_NICENESS)
    queues = [Queue(name, connection=client, serializer=JSONSerializer) for name in names]
    while True:
        with suppress(redis.RedisError):
            worker = Worker(
                queues,
                connection=client,
                serializer=JSONSerializer,
                worker_ttl=_SIGN_OF_LIFE_SECONDS,
            )
            break
        time.sleep(_RETRY_SECONDS)
    worker.work(logging_level="WARNING")


def _queue_names(client: Client, only: str | None) -> list[str] | None:
    """None until there is a hub to ask."""
    try:
        if not check_version(client):
            return None
        if only != Stage.LEARN and hub_store(client) is None:
            if not check_version(client):
                return None
            if only:
                raise RailbirdError("the hub's store is out of reach, so there is nothing to study")
            log.info("the hub's store is out of reach, so this worker takes no analytics jobs")
            return [Stage.REDUCE, Stage.OCR]
    except redis.RedisError:
        return None
    except StoreError as error:
        log.warning("the store does not answer; the worker will try again", cause=str(error))
    return [only] if only else [Stage.ANALYTICS, Stage.REDUCE, Stage.OCR, rebuild.QUEUE]


def _stop_with_parent() -> None:
    """The supervisor holds the other end of standard input, however it ends."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_STOP_SECONDS)
    os._exit(1)


def main() -> None:
    """The supervisor's child: `workers.worker HUB ID [QUEUE]`."""
    hub, own_id, *only = sys.argv[1:]
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    configure_logging("worker")
    describe_process(id=own_id, hub=hub)
    try:
        work(client_for(Settings.load().url), *only)
    except RailbirdError as error:
        log.error("worker cannot go on", cause=str(error))
        sys.exit(1)
    gc.freeze()  # Python's last look for cycles would keep the supervisor waiting


if __name__ == "__main__":
    main()
