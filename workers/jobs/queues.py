"""Railbird's rq queues: one for each stage, one for floating tables, and two for stored hands."""

from rq import Queue
from rq.job import Job
from rq.serializers import JSONSerializer

from pipeline.streams.connection import Client
from workers.jobs.stages import Stage

STUDY, REBUILD = "study", "rebuild"
DISCOVER = "discover"
"""For the OCR jobs of floating tables, which are slow and must not delay the others."""
FAILURE_SECONDS = 3600
"""For how long a failed job is kept."""

_JOBS_OF_0_1 = ("workers.jobs.wake(", "workers.study.", "workers.rebuild.")


def open_queue(client: Client, name: str) -> Queue:
    return Queue(name, client, serializer=JSONSerializer)


def all_queues(client: Client) -> list[Queue]:
    return [open_queue(client, name) for name in (*Stage, DISCOVER, STUDY, REBUILD)]


def drop_outdated_jobs(client: Client) -> None:
    """Release 0.1's jobs name functions that have moved. Losing a job is always harmless."""
    for queue in all_queues(client):
        ids = queue.job_ids + queue.failed_job_registry.get_job_ids(cleanup=False)
        ids += queue.started_job_registry.get_job_ids(cleanup=False)
        for job in Job.fetch_many(ids, client, JSONSerializer):
            if job and (job.description or "").startswith(_JOBS_OF_0_1):
                job.delete()
