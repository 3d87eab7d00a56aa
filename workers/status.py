"""Health and lag, read from Redis and the store."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct
from rq import Worker
from rq.serializers import JSONSerializer

from pipeline.misfit import ADVICE
from pipeline.ocr import OcrState
from pipeline.poker.records import Status
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, without_password
from pipeline.streams.lease import START
from pipeline.streams.messages import Sight
from pipeline.streams.tiles import CorruptFrameError
from workers import study
from workers.failures import failure_count
from workers.hub_store import hub_store
from workers.presence import processes, silences
from workers.reduce_job import load_state
from workers.stages import Stage

_LAGGING_FRAMES = 100
_SILENT_WORKER_SECONDS = 45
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
    failed_jobs: int
    records_waiting: int
    hands: dict[Status, int] | None
    """Stored hands, if the store is on this machine."""
    unstudied: int | None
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
    tables = [_table(client, table.decode()) for table in sorted(client.smembers(keys.TABLES))]

    problems = []
    if not client.exists(keys.HUB):
        problems.append("No dispatcher is running: run `railbird up`.")
    if not workers:
        problems.append("No worker is running: run `railbird worker`.")
    elif not any(Stage.ANALYTICS in worker.queue_names() for worker in workers):
        problems.append("No worker can reach the store: run `railbird worker` on the hub.")
    if error := client.hget(keys.progress(Stage.ANALYTICS, keys.EVERY_TABLE), "error"):
        problems.append(f"Hands are not being stored: {error.decode()}")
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
    problems += silences(processes(client))
    return PipelineStatus(
        healthy=not problems,
        problems=problems,
        redis=without_password(url),
        workers=len(workers),
        failed_jobs=failure_count(client),
        records_waiting=_waiting(client, Stage.ANALYTICS, keys.EVERY_TABLE),
        hands=store.counts() if (store := hub_store(client)) else None,
        unstudied=store.backlog() if store else None,
        tables=tables,
    )


def _table(client: Client, table: str) -> TableStatus:
    saved = client.hget(keys.progress(Stage.OCR, table), "state")
    read = msgspec.msgpack.decode(saved, type=OcrState) if saved else OcrState()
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
        events_waiting=_waiting(client, Stage.REDUCE, table),
        fields=len(read.values),
        unreadable_fields=sorted(field for field, value in read.values.items() if value is None),
        verified=reduced.verified,
        partial=reduced.partial,
    )


def _waiting(client: Client, stage: Stage, table: str) -> int:
    cursor = client.hget(keys.progress(stage, table), "cursor") or START
    return len(client.xrange(stage.source(table), b"(" + cursor, count=_COUNTED))
