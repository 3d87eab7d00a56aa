"""The functions that rq calls. A job is only a wake-up, so losing or repeating one is harmless."""

from collections.abc import Callable
from contextlib import suppress

import structlog
from rq import get_current_job

from pipeline.streams import profiles
from pipeline.streams.lease import LeaseLostError
from workers.analytics_job import store_hands
from workers.learn_job import learn_lessons
from workers.logs import configure_logging, ship_logs
from workers.ocr_job import read_frames
from workers.reduce_job import reduce_fields


def ocr(table: str) -> None:
    _run(read_frames, table)


def reduce(table: str) -> None:
    _run(reduce_fields, table)


def analytics(_: str) -> None:
    _run(store_hands)


def learn(_: str) -> None:
    _run(learn_lessons)


def _run(drain: Callable[..., None], *table: str) -> None:
    job = get_current_job()
    assert job is not None
    if not structlog.is_configured():  # under plain `rq worker`
        configure_logging("worker")
        ship_logs(job.connection)
    context = structlog.contextvars.bound_contextvars(stream=next(iter(table), None))
    with context, suppress(LeaseLostError):
        if table:
            profiles.fetch_for_table(job.connection, *table)
        drain(job.connection, *table)
