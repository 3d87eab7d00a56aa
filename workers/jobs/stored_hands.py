"""Jobs on a range of stored hands or names, given by their keys. A repeat is harmless."""

from collections.abc import Callable

import structlog
from rq import get_current_job

from glyphs.errors import RailbirdError
from pipeline.store.hands import HandStore
from pipeline.store.write import studies
from workers.jobs.hub_store import hub_store


def study(first: int, last: int) -> None:
    if cause := _run(lambda store: studies.study_hands(store.engine, first, last)):
        structlog.get_logger().error("hands cannot be studied", cause=cause)


def rederive(first: int, last: int) -> str | None:
    return _run(lambda store: store.rederive(first, last))


def recount(first: int, last: int) -> str | None:
    return _run(lambda store: store.recount(first, last))


def _run(work: Callable[[HandStore], object]) -> str | None:
    """Returns the cause of a failure."""
    job = get_current_job()
    assert job is not None
    try:
        if (store := hub_store(job.connection)) is None:
            return f"a worker on the `{job.origin}` queue cannot reach the store"
        work(store)
    except RailbirdError as error:
        return str(error)
    return None
