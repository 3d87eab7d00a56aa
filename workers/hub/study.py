"""Studies stored hands on a queue of its own, served only by workers that yield to all others."""

import time

from pipeline.store.database import reading
from pipeline.store.hands import HandStore
from pipeline.store.write import studies
from pipeline.streams.connection import Client
from workers.jobs.queues import FAILURE_SECONDS, STUDY, open_queue
from workers.jobs.stored_hands import study

_HANDS_A_JOB = 200
_JOBS_AHEAD = 16
_CHECK_SECONDS = 0.2
_LOST_AFTER_SECONDS = 10


class StudyScheduler:
    """Hands out what waits in the store. Losing or repeating a job is harmless."""

    def __init__(self, client: Client, store: HandStore) -> None:
        self._queue = open_queue(client, STUDY)
        self._store = store
        self._handed_out = 0
        self._checked = self._busy = time.monotonic() - _CHECK_SECONDS
        self.has_had_work = False

    def poll(self) -> None:
        if (now := time.monotonic()) - self._checked < _CHECK_SECONDS:
            return
        self._checked, queued = now, self._queue.count
        if not queued and now - self._busy > _LOST_AFTER_SECONDS:
            self._handed_out = 0
        with reading(self._store.engine) as connection:
            if not studies.waiting(connection, 0, 1):
                self._handed_out = 0  # keys are used again after a removal
            room = max(0, _JOBS_AHEAD - queued) * _HANDS_A_JOB
            keys = studies.waiting(connection, self._handed_out, room)
        for start in range(0, len(keys), _HANDS_A_JOB):
            self._handed_out = keys[start : start + _HANDS_A_JOB][-1]
            self._queue.enqueue(
                study, keys[start], self._handed_out, result_ttl=0, failure_ttl=FAILURE_SECONDS
            )
        if keys or queued:
            self._busy, self.has_had_work = now, True
