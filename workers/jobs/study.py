"""Studies stored hands on a queue of its own, served only by workers that yield to all others."""

import time

import structlog
from rq import Queue, get_current_job
from rq.serializers import JSONSerializer

from pipeline.store.database import StoreError, reading
from pipeline.store.hands import HandStore
from pipeline.store.write import studies
from pipeline.streams.connection import Client
from workers.jobs.hub_store import hub_store

QUEUE = "study"
HANDS_A_JOB = 200

_JOBS_AHEAD = 16
_LOOK_EVERY_SECONDS = 0.2
_LOST_AFTER_SECONDS = 10
_FAILURE_SECONDS = 3600


class StudyScheduler:
    """Hands out what waits in the store. Losing or repeating a job is harmless."""

    def __init__(self, client: Client, store: HandStore) -> None:
        self._queue = Queue(QUEUE, connection=client, serializer=JSONSerializer)
        self._store = store
        self._handed_out = 0
        self._looked = self._busy = time.monotonic() - _LOOK_EVERY_SECONDS
        self.has_had_work = False

    def poll(self) -> None:
        if (now := time.monotonic()) - self._looked < _LOOK_EVERY_SECONDS:
            return
        self._looked, queued = now, self._queue.count
        if not queued and now - self._busy > _LOST_AFTER_SECONDS:
            self._handed_out = 0
        with reading(self._store.engine) as connection:
            if not studies.waiting(connection, 0, 1):
                self._handed_out = 0  # keys are used again after a removal
            room = max(0, _JOBS_AHEAD - queued) * HANDS_A_JOB
            keys = studies.waiting(connection, self._handed_out, room)
        for start in range(0, len(keys), HANDS_A_JOB):
            self._handed_out = keys[start : start + HANDS_A_JOB][-1]
            self._queue.enqueue(
                study, keys[start], self._handed_out, result_ttl=0, failure_ttl=_FAILURE_SECONDS
            )
        if keys or queued:
            self._busy, self.has_had_work = now, True


def study(first: int, last: int) -> None:
    job = get_current_job()
    assert job is not None
    try:
        if store := hub_store(job.connection):
            studies.study_hands(store.engine, first, last)
    except StoreError as error:
        structlog.get_logger().error("hands cannot be studied", cause=str(error))
