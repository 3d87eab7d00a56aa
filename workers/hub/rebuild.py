"""Works every statistic out again from the records, as rq jobs."""

import time
from collections import deque
from collections.abc import Generator
from functools import partial

from rq.job import Job, JobStatus

from glyphs.errors import RailbirdError
from workers.hub.supervisor import Hub
from workers.jobs.queues import REBUILD, open_queue
from workers.jobs.stored_hands import recount, rederive

_HANDS_A_JOB = 1000
_NAMES_A_JOB = 100
_JOBS_AHEAD = 32
_LOST_AFTER_SECONDS = 120
_KEPT_SECONDS = 3600


def rebuild(hub: Hub) -> Generator[float, None, None]:
    """Yields the share that is done. The store is whole after each job, so stopping is safe."""
    hub.store.forget_studies()
    hands, names = hub.store.last_keys()
    phases = [
        [(rederive, key, key + _HANDS_A_JOB - 1) for key in range(1, hands + 1, _HANDS_A_JOB)],
        [(recount, key, key + _NAMES_A_JOB - 1) for key in range(1, names + 1, _NAMES_A_JOB)],
    ]
    queue = open_queue(hub.client, REBUILD)
    total, done = sum(map(len, phases)), 0
    enqueue = partial(queue.enqueue, result_ttl=_KEPT_SECONDS, job_timeout=_KEPT_SECONDS)
    for tasks in map(deque, phases):
        sent: deque[Job] = deque()
        try:
            while tasks or sent:
                while tasks and len(sent) < _JOBS_AHEAD:
                    sent.append(enqueue(*tasks.popleft()))
                deadline = time.monotonic() + _LOST_AFTER_SECONDS
                while sent[0].get_status() not in (JobStatus.FINISHED, JobStatus.FAILED):
                    if time.monotonic() > deadline:
                        # Its worker may have died, and a repeat is harmless.
                        queue.enqueue_job(sent[0], at_front=True)
                        deadline = time.monotonic() + _LOST_AFTER_SECONDS
                    hub.supervise(study=False)
                    time.sleep(0.02)
                    yield done / total
                if cause := "see the log" if sent[0].is_failed else sent[0].return_value():
                    raise RailbirdError(f"the rebuild stopped: {cause}")
                sent.popleft().delete()
                done += 1
        finally:
            for job in sent:
                queue.remove(job)
