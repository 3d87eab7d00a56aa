"""Jobs that failed, and trying them again."""

from datetime import datetime

from msgspec import Struct
from rq import Queue
from rq.exceptions import InvalidJobOperation, NoSuchJobError
from rq.job import Job
from rq.registry import FailedJobRegistry
from rq.serializers import JSONSerializer

from glyphs.errors import RailbirdError
from pipeline.streams.connection import Client
from workers.jobs import rebuild, study
from workers.jobs.stages import Stage

_LISTED = 20  # for each queue


class Failure(Struct):
    id: str
    queue: str
    job: str
    time: datetime | None
    cause: str
    traceback: str


def failure_count(client: Client) -> int:
    return sum(registry.get_job_count(cleanup=False) for registry in _registries(client))


def failures(client: Client) -> list[Failure]:
    found = []
    for registry in _registries(client):
        ids = registry.get_job_ids(0, _LISTED - 1, desc=True, cleanup=False)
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
        job = Job.fetch(job_id, client, JSONSerializer)
        FailedJobRegistry(job.origin, client, serializer=JSONSerializer).requeue(job)
    except (NoSuchJobError, InvalidJobOperation) as error:
        raise RailbirdError("that job is no longer among the failed ones") from error


def _registries(client: Client) -> list[FailedJobRegistry]:
    names = (*Stage, study.QUEUE, rebuild.QUEUE)
    return [Queue(name, client, serializer=JSONSerializer).failed_job_registry for name in names]
