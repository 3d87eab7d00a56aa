"""Wakes a worker for every stream that has unread entries and nobody reading them."""

import threading
import time
from collections.abc import Callable, Sequence

import redis
import structlog
from rq.worker_registration import WORKERS_BY_QUEUE_KEY

from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, describe_error
from workers.jobs.queues import DISCOVER, FAILURE_SECONDS, open_queue
from workers.jobs.stages import Stage

log = structlog.get_logger()

LIVE_POLL_SECONDS = 0.02
BULK_POLL_SECONDS = 0.2
"""For recordings: nobody waits on a single frame, and fewer, longer jobs cost less."""

_POLL_SECONDS_A_TABLE = 0.002  # so that many tables make fuller jobs, not more of them
_SLOWEST_POLL_SECONDS = 0.15
_DISCOVERY_SECONDS, _SLOWEST_DISCOVERY_SECONDS = 0.2, 2
_TASKS_SECONDS = 0.5
_TABLES_A_JOB = 12
_QUEUED_MS = 2500  # after this a wake-up counts as lost
_JOB_SECONDS = 60

_DUE = """#!lua flags=allow-oom
local due = {}
for at = 1, #KEYS, 4 do
  local source, progress, lease, queued = unpack(KEYS, at, at + 3)
  local cursor = redis.call('HGET', progress, 'cursor') or '0-0'
  if redis.call('EXISTS', lease, queued) == 0
    and #redis.call('XRANGE', source, '(' .. cursor, '+', 'COUNT', 1) > 0 then
    redis.call('SET', queued, 1, 'PX', ARGV[1])
    due[#due + 1] = (at - 1) / 4
  end
end
return due
"""

Task = Callable[[Sequence[str]], None]
"""Is given the open tables."""


class Dispatcher:
    """It keeps nothing that matters, so it can be killed, and several can run at once."""

    def __init__(self, client: Client, tasks: Sequence[Task] = ()) -> None:
        self._client, self._tasks = client, tasks
        self._due = client.register_script(_DUE)
        self._queues = {name: open_queue(client, name) for name in (*Stage, DISCOVER)}
        self._tables: list[str] = []
        self._discovery_at = self._tasks_at = 0.0
        self._errors: dict[object, str] = {}

    def run(self, stop: threading.Event, poll_seconds: float) -> None:
        pause = 0.0
        while not stop.wait(pause):
            self.poll()
            by_load = _POLL_SECONDS_A_TABLE * (len(self._tables) or 1000)
            pause = max(poll_seconds, min(by_load, _SLOWEST_POLL_SECONDS))

    def poll(self) -> None:
        are_tasks_due = time.monotonic() >= self._tasks_at
        # An OCR job reduces what it has read, unless it dies first.
        stages = [stage for stage in Stage if stage is not Stage.REDUCE or are_tasks_due]
        self._attempt(self._dispatch, stages)
        if are_tasks_due:
            self._tasks_at = time.monotonic() + _TASKS_SECONDS
            for task in self._tasks:
                self._attempt(task, self._tables)

    def _dispatch(self, stages: Sequence[Stage]) -> None:
        if (began := time.monotonic()) >= self._discovery_at:
            self._tables = frames.tables(self._client)
            # A search that waited for a hung Redis says nothing of what the next will cost.
            rest = min(20 * (time.monotonic() - began), _SLOWEST_DISCOVERY_SECONDS)
            self._discovery_at = began + max(_DISCOVERY_SECONDS, rest)
        floating = [table for table in self._tables if keys.floats(table)]
        work = {str(s): (s, self._tables if s.is_by_table else [keys.EVERY_TABLE]) for s in stages}
        if floating:
            work[Stage.OCR] = Stage.OCR, [t for t in self._tables if not keys.floats(t)]
            work[DISCOVER] = Stage.OCR, floating
        pipe = self._client.pipeline(transaction=False)
        for name in work:
            pipe.llen(self._queues[name].key).scard(WORKERS_BY_QUEUE_KEY % name)
        counts = pipe.execute()
        for name, queued, workers in zip(work, counts[::2], counts[1::2], strict=True):
            # A short queue keeps jobs full, and lets none pile up while no worker is about.
            if queued < max(1, workers):
                self._wake(name, *work[name], max(1, workers))

    def _wake(self, queue: str, stage: Stage, tables: Sequence[str], workers: int) -> None:
        names = [
            name
            for table in tables
            for name in (
                stage.source(table),
                keys.progress(stage, table),
                keys.lease(stage, table),
                keys.queued(stage, table),
            )
        ]
        due = [tables[index] for index in self._due(names, [_QUEUED_MS])] if names else []
        jobs = max(min(len(due), workers), -(-len(due) // _TABLES_A_JOB))
        for first in range(jobs):
            self._queues[queue].enqueue(
                "workers.jobs.wake.wake",
                stage,
                *due[first::jobs],
                ttl=_JOB_SECONDS,
                result_ttl=0,
                failure_ttl=FAILURE_SECONDS,
            )

    def _attempt(self, step: Callable[..., None], argument: object) -> None:
        """Nothing may end the dispatcher, and a lasting problem is logged once."""
        try:
            step(argument)
        except Exception as error:
            if (cause := type(error).__name__) not in self._errors.values():
                is_expected = isinstance(error, redis.RedisError)
                log.error(
                    "the hub keeps trying", cause=describe_error(error), exc_info=not is_expected
                )
            self._errors[step] = cause
        else:
            self._errors.pop(step, None)
