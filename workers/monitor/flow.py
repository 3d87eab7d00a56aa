"""The pipeline as a flow: what each stage has done, what waits for it, and for how long."""

from contextlib import suppress
from statistics import median

import msgspec
from msgspec import Struct

from pipeline.poker.records import BettingRecord
from pipeline.streams import frames, keys, records
from pipeline.streams.connection import Client, Entry, entry_order, now_ms
from pipeline.tiles import CorruptFrameError
from workers.jobs.stages import Stage
from workers.monitor.status import PipelineStatus

_RECENT_RECORDS = 50
_RECENT_MS = 60_000


class StageFlow(Struct):
    stage: str
    done: int
    """Since Redis began. Two readings give a rate."""
    waiting: int
    lag_ms: int
    """How far behind the slowest table is."""


class Flow(Struct):
    time_ms: int
    stages: list[StageFlow]
    latency_ms: int | None
    """From a frame to its record: the median for the last minute's live actions."""


def flow(client: Client, status: PipelineStatus) -> Flow:
    time_ms, done = now_ms(client), client.hgetall(keys.METERS)
    tables = frames.tables(client)
    waiting = {
        Stage.OCR: sum(table.frames_waiting for table in status.tables),
        Stage.REDUCE: sum(table.events_waiting for table in status.tables),
        Stage.ANALYTICS: status.records_waiting,
    }
    stages = []
    for stage, count in waiting.items():
        sources = [keys.EVERY_TABLE] if stage is Stage.ANALYTICS else tables
        lag_ms = max((_lag_ms(client, stage, t, time_ms) for t in sources if count), default=0)
        stages.append(StageFlow(stage, int(done.get(stage.encode(), 0)), count, lag_ms))
    sent = StageFlow("capture", stages[0].done + stages[0].waiting, 0, 0)
    return Flow(time_ms, [sent, *stages], _latency_ms(client, time_ms))


def _lag_ms(client: Client, stage: Stage, table: str, time_ms: int) -> int:
    cursor = stage.cursor(client, table)
    for oldest in client.xrange(stage.source(table), b"(" + cursor, count=1):
        if stage is not Stage.OCR:
            return max(0, time_ms - entry_order(oldest[0])[0])
        # A frame's id is its number, and its time is by the agent's clock.
        with suppress(CorruptFrameError):
            for newest in client.xrevrange(stage.source(table), count=1):
                return max(0, frames.decode(newest).time_ms - frames.decode(oldest).time_ms)
    return 0


def _latency_ms(client: Client, time_ms: int) -> int | None:
    recent = client.xrevrange(keys.HANDS, min=time_ms - _RECENT_MS, count=_RECENT_RECORDS)
    # A recording's frames were taken long ago, and say nothing of latency.
    delays = [delay for delay in map(_delay_ms, recent) if 0 <= delay < _RECENT_MS]
    return round(median(delays)) if delays else None


def _delay_ms(entry: Entry) -> float:
    with suppress(KeyError, msgspec.DecodeError):
        if isinstance(record := records.decode(entry), BettingRecord):
            return entry_order(entry[0])[0] - record.time.timestamp() * 1000
    return -1
