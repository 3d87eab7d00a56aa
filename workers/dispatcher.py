"""Wakes a worker for every stream that has unread entries and nobody reading them."""

import threading
import time
from collections.abc import Callable

import msgspec
import redis
import structlog
from rq import Queue
from rq.serializers import JSONSerializer

from pipeline.streams import frames, keys
from pipeline.streams.connection import Client
from pipeline.streams.messages import Frame, Sight
from pipeline.streams.tiles import CorruptFrameError
from workers.stages import Stage

log = structlog.get_logger()

HUB_SECONDS = 3
"""How long the hub's key outlives its dispatcher."""
SILENCE_SECONDS = 60

LIVE_POLL_SECONDS = 0.02
BULK_POLL_SECONDS = 0.2
"""For recordings: nobody waits on a single frame, and fewer, longer jobs cost less."""

_IDLE_POLL_SECONDS = 0.1
_CHORES_SECONDS = 0.5
_QUEUED_MS = 3000  # after this a wake-up counts as lost
_FAILURE_SECONDS = 3600

_DUE = """#!lua flags=allow-oom
local due = {}
for at = 1, #KEYS, 4 do
  local source, progress, lease, queued = unpack(KEYS, at, at + 3)
  if redis.call('EXISTS', lease, queued) == 0 then
    local cursor = redis.call('HGET', progress, 'cursor') or '0-0'
    if #redis.call('XRANGE', source, '(' .. cursor, '+', 'COUNT', 1) > 0 then
      redis.call('SET', queued, 1, 'PX', ARGV[1])
      due[#due + 1] = (at - 1) / 4
    end
  end
end
return due
"""


class Dispatcher:
    def __init__(
        self,
        client: Client,
        hub: dict[str, str],
        silence_seconds: float = SILENCE_SECONDS,
        chore: Callable[[], None] = lambda: None,
    ) -> None:
        self._client = client
        self._hub = hub
        self._chore = chore
        self._silence_seconds = silence_seconds
        self._due = client.register_script(_DUE)
        self._queues = {
            stage: Queue(stage, connection=client, serializer=JSONSerializer) for stage in Stage
        }
        self._chores_at = 0.0
        self._last_heard: dict[str, tuple[bytes, float]] = {}

    def run(self, stop: threading.Event, poll_seconds: float) -> None:
        pause, failing = 0.0, False
        while not stop.wait(pause):
            try:
                pause, failing = poll_seconds if self.poll() else _IDLE_POLL_SECONDS, False
            except redis.RedisError as error:
                if not failing:
                    log.error("Redis is failing; the dispatcher keeps trying", cause=str(error))
                pause, failing = 1.0, True

    def poll(self) -> bool:
        """Returns whether there is anything to watch."""
        tables = [table.decode() for table in self._client.smembers(keys.TABLES)]
        if time.monotonic() >= self._chores_at:
            self._chores_at = time.monotonic() + _CHORES_SECONDS
            self.announce()
            self._close_silent(tables)
            self._chore()
        streams = [(stage, table) for table in tables for stage in (Stage.OCR, Stage.REDUCE)]
        streams += [(stage, keys.EVERY_TABLE) for stage in (Stage.ANALYTICS, Stage.LEARN)]
        names = [
            name
            for stage, table in streams
            for name in (
                stage.source(table),
                keys.progress(stage, table),
                keys.lease(stage, table),
                keys.queued(stage, table),
            )
        ]
        due = self._due(names, [_QUEUED_MS])
        for stage, table in (streams[index] for index in due):
            queue = self._queues[stage]
            if queue.count <= 2 * len(tables):  # with no worker about, wake-ups must not pile up
                queue.enqueue(
                    f"workers.jobs.{stage}", table, result_ttl=0, failure_ttl=_FAILURE_SECONDS
                )
        return bool(tables or due)

    def announce(self) -> None:
        pipe = self._client.pipeline()
        pipe.hset(keys.HUB, mapping=self._hub).expire(keys.HUB, HUB_SECONDS).execute()

    def _close_silent(self, tables: list[str]) -> None:
        """An agent that died cannot close its tables, and their last hands would wait for ever."""
        now, heard = time.monotonic(), {}
        for table in tables:
            last, since = heard[table] = self._last_heard.get(table, (b"", now))
            if now - since < self._silence_seconds / 2:
                continue
            entries = self._client.xrevrange(keys.frames(table), count=1)
            if not entries:
                self._client.srem(keys.TABLES, table)
            elif entries[0][0] != last:
                heard[table] = entries[0][0], now
            elif now - since >= self._silence_seconds and last.endswith(b"-0"):
                self._close(table, entries[0])
        self._last_heard = heard

    def _close(self, table: str, entry: tuple[bytes, dict[bytes, bytes]]) -> None:
        seq = int(entry[0].partition(b"-")[0])
        try:
            last = frames.decode(entry)
        except CorruptFrameError:
            last = Frame(seq, round(time.time() * 1000))
        if last.sight is not Sight.CLOSED:
            log.warning("table closed, because its agent is silent", stream=table)
            payload = {"frame": msgspec.msgpack.encode(Frame(seq + 1, last.time_ms, Sight.CLOSED))}
            self._client.xadd(keys.frames(table), payload, id=f"{seq}-1")
