"""Jobs that failed, and trying them again."""

from datetime import datetime

from msgspec import Struct
from rq.exceptions import InvalidJobOperation, NoSuchJobError
from rq.job import Job
from rq.serializers import JSONSerializer

from glyphs.errors import RailbirdError
from pipeline.streams.connection import Client
from workers.jobs.queues import all_queues

_LISTED = 20  # for each queue


class Failure(Struct):
    id: str
    queue: str
    job: str
    time: datetime | None
    cause: str
    traceback: str


def failure_count(client: Client) -> int:
    return sum(q.failed_job_registry.get_job_count(cleanup=False) for q in all_queues(client))


def failures(client: Client) -> list[Failure]:
    found = []
    for queue in all_queues(client):
        ids = queue.failed_job_registry.get_job_ids(0, _LISTED - 1, desc=True, cleanup=False)
        for job in filter(None, Job.fetch_many(ids, client, JSONSerializer)):
            result = job.latest_result()
            text = ((result and result.exc_string) or "no cause was recorded").strip()
            cause = text.splitlines()[-1]
            found.append(
                Failure(job.id, job.origin, job.description or "", job.ended_at, cause, text)
            )
    return found


def retry(client: Client, job_id: str) -> None:
    try:
        Job.fetch(job_id, client, JSONSerializer).requeue()
    except (NoSuchJobError, InvalidJobOperation) as error:
        raise RailbirdError("that job is no longer among the failed ones") from error
