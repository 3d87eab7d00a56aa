"""Routes for the pipeline's health: its stages, processes, failed jobs and log."""

from typing import Annotated, Literal

from fastapi import Query
from msgspec import Struct

from pipeline.poker.records import Status
from pipeline.store.database import StoreError
from railbird.dashboard.backend import Sources
from railbird.dashboard.routing import ENTRY_ID, MOST_A_PAGE, answers
from workers.monitor.failures import Failure, failures
from workers.monitor.failures import retry as retry_job
from workers.monitor.flow import Flow, flow
from workers.monitor.heartbeats import SILENT_SECONDS, Process, processes
from workers.monitor.log_stream import LogEvent, log_events
from workers.monitor.observer import Outage
from workers.monitor.status import PipelineStatus, pipeline_status
from workers.monitor.table_status import NO_AGENT

Level = Literal["info", "warning", "error"]
_QUIETER = {"info": ("debug",), "warning": ("debug", "info"), "error": ("debug", "info", "warning")}


class Overview(Struct):
    status: PipelineStatus
    flow: Flow
    processes: list[Process]
    failures: list[Failure]
    silent_after_seconds: int = SILENT_SECONDS
    """A process that has not been heard for so long is taken to be down."""


class Summary(Struct):
    hands: dict[Status, int] | None
    """Null while the store does not answer."""
    problems: list[str]
    redis: bool
    """Whether it can be reached. Without it, only stored data shows."""
    healthy: bool
    """A dashboard that has never had a pipeline, and only shows the store, is healthy too."""
    tables: int = 0
    """Those that an agent is watching."""


@answers("GET", "/summary")
def summary(sources: Sources) -> Summary:
    """What every page needs to know. It answers with or without Redis."""
    status = sources.monitor.status()
    if isinstance(status, Outage):
        now = Summary(None, status.problems, False, not sources.monitor.expects_redis)
    else:
        watched = sum(table.sight != NO_AGENT for table in status.tables)
        now = Summary(status.hands, status.problems, True, status.healthy, watched)
    try:
        now.hands = now.hands or sources.hands.counts()
    except StoreError as error:
        if not any(str(error) in problem for problem in now.problems):
            now.problems.append(f"The store does not answer: {error}")
        now.healthy = False
    return now


@answers("GET", "/pipeline")
def pipeline(sources: Sources) -> Overview:
    client = sources.redis
    status = pipeline_status(client, sources.settings.url)
    return Overview(status, flow(client, status), processes(client), failures(client))


@answers("POST", "/jobs/{job}/retry")
def retry(sources: Sources, job: str) -> list[Failure]:
    """Queue a failed job again, and list those that are left."""
    retry_job(sources.redis, job)
    return failures(sources.redis)


@answers("GET", "/logs")
def logs(
    sources: Sources,
    level: Level = "info",
    machine: str = "",
    table: str = "",
    hand: str = "",
    after: Annotated[str | None, Query(pattern=ENTRY_ID)] = None,
    limit: Annotated[int, Query(ge=1, le=MOST_A_PAGE)] = 100,
) -> list[LogEvent]:
    """The last to arrive first. `machine` and `table` match any part; `after` is an event's id."""
    events = (
        event
        for event in log_events(sources.redis, after)
        if event.level not in _QUIETER[level]
        and machine.casefold() in event.machine.casefold()
        and table.casefold() in event.details.get("table", "").casefold()
        and hand in ("", event.details.get("hand"))
    )
    return [event for _, event in zip(range(limit), events, strict=False)]
