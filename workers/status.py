"""Health and lag, read from Redis and the store."""

from datetime import UTC, datetime

from msgspec import Struct
from rq import Worker
from rq.serializers import JSONSerializer

from pipeline.misfit import ADVICE
from pipeline.poker.records import Status
from pipeline.store.database import StoreError
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, without_password
from pipeline.streams.losses import Losses, losses
from pipeline.streams.messages import Sight
from pipeline.streams.notice import read_notice
from pipeline.streams.tiles import CorruptFrameError
from workers import ocr_job, study
from workers.analytics_job import storing_error
from workers.failures import failure_count
from workers.hub_store import hub_store
from workers.presence import SILENT_SECONDS, processes, silences
from workers.reduce_job import load_state
from workers.stages import Stage

_LAGGING_FRAMES = 100
_SILENT_WORKER_SECONDS = 45
_RECENT_SECONDS = 60
_COUNTED = 1000  # entries; a longer backlog shows as this many


class TableStatus(Struct):
    name: str
    title: str | None
    sight: str
    frames: int
    frames_waiting: int
    events_waiting: int
    fields: int
    unreadable_fields: list[str]
    verified: int
    partial: int


class PipelineStatus(Struct):
    healthy: bool
    problems: list[str]
    redis: str
    workers: int
    agents: int
    failed_jobs: int
    records_waiting: int
    hands: dict[Status, int] | None
    """Stored hands, if the store is on this machine."""
    unstudied: int | None
    losses: Losses
    tables: list[TableStatus]


def pipeline_status(client: Client, url: str) -> PipelineStatus:
    now = datetime.now(UTC)
    workers = [
        worker
        for worker in Worker.all(connection=client, serializer=JSONSerializer)
        if worker.last_heartbeat
        and worker.queue_names() != [study.QUEUE]
        and (now - worker.last_heartbeat).total_seconds() < _SILENT_WORKER_SECONDS
    ]
    tables = [_table(client, table) for table in frames.tables(client)]

    problems = []
    if not (notice := read_notice(client)):
        problems.append("No dispatcher is running: run `railbird up`.")
    elif notice.is_full:
        problems.append("Redis is nearly full, so agents are spooling their frames: add workers.")
    if not workers:
        problems.append("No worker is running: run `railbird worker`.")
    elif not any(Stage.ANALYTICS in worker.queue_names() for worker in workers):
        problems.append("No worker can reach the store: run `railbird worker` on the hub.")
    hands = unstudied = None
    error = storing_error(client)
    try:
        if store := hub_store(client):
            hands, unstudied = store.counts(), store.backlog()
    except StoreError as failure:
        error = error or str(failure)
    if error:
        problems.append(f"Hands are not being stored: {error}")
    problems += [
        f"Table {table.name} is {table.frames_waiting} frames behind: add workers."
        for table in tables
        if table.frames_waiting > _LAGGING_FRAMES
    ]
    problems += [
        f"Table {table.name} does not fit its profile: {ADVICE}."
        for table in tables
        if table.sight == Sight.MISFIT
    ]
    problems += silences(known := processes(client))
    lost = losses(client)
    if (last := lost.last_set_aside) and client.time()[0] - last.time_ms / 1000 < _RECENT_SECONDS:
        problems.append(f"Frame {last.frame} of {last.stream} was set aside: {last.cause}.")
    return PipelineStatus(
        healthy=not problems,
        problems=problems,
        redis=without_password(url),
        workers=len(workers),
        agents=sum(p.role == "agent" and p.silent_seconds < SILENT_SECONDS for p in known),
        failed_jobs=failure_count(client),
        records_waiting=Stage.ANALYTICS.unread(client, keys.EVERY_TABLE, _COUNTED),
        hands=hands,
        unstudied=unstudied,
        losses=lost,
        tables=tables,
    )


def _table(client: Client, table: str) -> TableStatus:
    read = ocr_job.load_state(client.hget(keys.progress(Stage.OCR, table), "state"))
    reduced = load_state(client.hget(keys.progress(Stage.REDUCE, table), "state"))
    sent, sight, info = read.seq, read.sight, reduced.info
    try:
        for entry in client.xrevrange(keys.frames(table), count=1):
            last = frames.decode(entry)
            sent, sight = last.seq, last.sight
        for entry in () if info else client.xrange(keys.frames(table), count=1):
            info = key.table if (key := frames.decode(entry).key) else None
    except CorruptFrameError:  # the OCR job reports it
        pass
    return TableStatus(
        name=info.name if info else table,
        title=info.title if info else None,
        sight=Sight.MISFIT if sight is Sight.VISIBLE and read.fit.is_misfit else sight,
        frames=sent,
        frames_waiting=max(0, sent - read.seq),
        events_waiting=Stage.REDUCE.unread(client, table, _COUNTED),
        fields=len(read.values),
        unreadable_fields=sorted(field for field, value in read.values.items() if value is None),
        verified=reduced.verified,
        partial=reduced.partial,
    )
