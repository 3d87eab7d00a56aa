"""The functions that rq calls. A job is only a wake-up, so losing or repeating one is harmless."""

from collections.abc import Iterable
from contextlib import suppress

import structlog
from redis import RedisError
from rq import get_current_job

from pipeline.streams.connection import Client
from pipeline.streams.lease import LeaseLostError
from workers.jobs.learn_job import learn_glyphs
from workers.jobs.ocr_job import read_frames
from workers.jobs.progress import progress
from workers.jobs.reduce_job import reduce_fields
from workers.jobs.stages import Stage
from workers.jobs.store_job import store_hands_aside


def wake(stage: str, *tables: str) -> None:
    job = get_current_job()
    assert job is not None
    with suppress(RedisError):  # the worker meets it next, and waits for Redis
        drain(job.connection, Stage(stage), tables)


def drain(client: Client, stage: Stage, tables: Iterable[str]) -> None:
    """One table's failure is raised only after the others have had their turn."""
    failure = None
    for table in tables:
        stream = table if stage.is_by_table else None
        try:
            with structlog.contextvars.bound_contextvars(stream=stream), suppress(LeaseLostError):
                _drain(client, stage, table)
        except RedisError:
            raise
        except Exception as error:
            failure = error
    if failure:
        raise failure


def _drain(client: Client, stage: Stage, table: str) -> None:
    match stage:
        case Stage.OCR:
            with progress.step():
                _read_then_reduce(client, table)
        case Stage.REDUCE:
            with progress.step():
                reduce_fields(client, table)
        case Stage.ANALYTICS:
            store_hands_aside(client)
        case Stage.LEARN:
            learn_glyphs(client)


def _read_then_reduce(client: Client, table: str) -> None:
    """A job of the reducer's own costs more than its work, and so is only for catching up."""
    has_news = read_frames(client, table)
    if has_news:
        reduce_fields(client, table)
