"""Every process tells Redis what it logs and that it is alive, from a thread of its own."""

import atexit
import logging
import os
import socket
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import redis
from msgspec import Struct

from pipeline.streams import keys
from pipeline.streams.connection import Client, Command, as_dict, streams_under

KEPT_EVENTS = 10_000
SILENT_SECONDS = 15

_BEAT_SECONDS = 3
_FLUSH_SECONDS = 0.5
_FORGET_SECONDS = 600
_MOST_WAITING = 2000
_LONGEST_VALUE = 4000
_LONGEST_EVENT = 50_000
_PAGE = 500

_TAKE_ALL = """#!lua flags=allow-oom
local entries = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', ARGV[1])
redis.call('DEL', KEYS[1])
return entries
"""


class Process(Struct, frozen=True):
    role: str
    machine: str
    pid: int
    name: str | None = None
    """An agent's, which begins its tables' names."""
    seen_at: int = 0
    """By Redis's clock, so that a wrong clock elsewhere does not matter."""
    silent_seconds: int = 0

    @property
    def title(self) -> str:
        return f"{self.role} {self.name or self.machine}"


class LogEvent(Struct, frozen=True):
    id: str
    time_ms: int
    level: str
    event: str
    process: str
    machine: str
    details: dict[str, str]


class Shipper(logging.Handler):
    """Logging only appends to a bounded queue. When that is full, the oldest events are dropped."""

    def __init__(self, role: str) -> None:
        super().__init__(logging.INFO)
        self._process = Process(role, socket.gethostname(), os.getpid())
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._client: Client = None
        self._own_key: str | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        self._waiting.append(self.format(record))

    def start(self, client: Client, name: str | None, agent: str | None) -> None:
        """An agent writes only to a key of its own, named by `agent`, and the hub relays it."""
        if self._client is None:
            self._own_key = keys.agent_log(agent) if agent else None
            # Connections of its own, since rq changes the timeouts of those that it is given.
            pool = client.connection_pool
            own = redis.ConnectionPool(pool.connection_class, **pool.connection_kwargs)
            self._client = redis.Redis(connection_pool=own)
            self._process = msgspec.structs.replace(self._process, name=name)
            self._thread.start()
            atexit.register(self.finish)

    def finish(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(1)

    def _run(self) -> None:
        until_beat = 0.0
        while True:
            is_last = self._stop.wait(_FLUSH_SECONDS if until_beat else 0)
            until_beat -= _FLUSH_SECONDS
            with suppress(redis.RedisError):
                self._flush()
                if is_last or until_beat <= 0:
                    self._beat(is_last)
                    until_beat = _BEAT_SECONDS
            if is_last:
                return

    def _beat(self, is_last: bool) -> None:
        if self._own_key:
            entry = {"gone" if is_last else "alive": msgspec.json.encode(self._process)}
            self._client.xadd(self._own_key, entry, maxlen=_PAGE, approximate=False)
        else:
            now = self._client.time()[0]
            self._client.execute_command(*_sign_of_life(self._process, now, is_last))

    def _flush(self) -> None:
        events = [self._waiting.popleft() for _ in range(len(self._waiting))]
        key, most = (self._own_key, _PAGE) if self._own_key else (keys.LOGS, KEPT_EVENTS)
        pipe = self._client.pipeline(transaction=False)
        for event in events:
            entry = {"process": self._process.role, "machine": self._process.machine}
            pipe.xadd(key, entry | {"json": event}, maxlen=most)
        try:
            pipe.execute()
        except (redis.ConnectionError, redis.exceptions.OutOfMemoryError):
            self._waiting.extendleft(reversed(events[: _MOST_WAITING - len(self._waiting)]))
            raise


def relay_agent_logs(client: Client) -> None:
    pipe = client.pipeline(transaction=False)
    for agent in streams_under(client, prefix := keys.agent_log("")):
        taken = client.register_script(_TAKE_ALL)([prefix.encode() + agent], [2 * _PAGE])
        for entry_id, flat in taken:
            if sum(map(len, flat)) > _LONGEST_EVENT:
                continue
            entry, now = as_dict(flat), int(entry_id.partition(b"-")[0]) // 1000
            if b"json" in entry:
                pipe.xadd(keys.LOGS, entry | {b"process": b"agent"}, maxlen=KEPT_EVENTS)
                continue
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                process = msgspec.json.decode(flat[1], type=Process)
                process = msgspec.structs.replace(process, role="agent")
                pipe.execute_command(*_sign_of_life(process, now, b"gone" in entry))
                if b"gone" in entry:
                    for missed in _predecessors(client, process):
                        pipe.execute_command(*_sign_of_life(missed, now, is_last=True))
    pipe.execute()


def _predecessors(client: Client, agent: Process) -> list[Process]:
    """Silent agents of a machine that has been heard from since."""
    silent = (other for other in processes(client) if other.silent_seconds >= SILENT_SECONDS)
    return [other for other in silent if (other.role, other.machine) == (agent.role, agent.machine)]


def _sign_of_life(process: Process, now: int, is_last: bool) -> Command:
    field = f"{process.role}:{process.machine}:{process.pid}"
    if is_last:
        return ("HDEL", keys.PROCESSES, field)
    beat = msgspec.json.encode(msgspec.structs.replace(process, seen_at=now))
    return ("HSET", keys.PROCESSES, field, beat)


def processes(client: Client) -> list[Process]:
    """Those that are running, or went silent in the last ten minutes."""
    now, found = client.time()[0], []
    for key, data in client.hgetall(keys.PROCESSES).items():
        with suppress(msgspec.DecodeError):
            process = msgspec.json.decode(data, type=Process)
            if (silent := now - process.seen_at) < _FORGET_SECONDS:
                found.append(msgspec.structs.replace(process, silent_seconds=max(0, silent)))
                continue
        client.hdel(keys.PROCESSES, key)
    return sorted(found, key=lambda process: (process.role, process.title, process.pid))


def silences(known: list[Process]) -> list[str]:
    """Of agents. A worker's tables pass to others, and a restarted agent is no longer missed."""
    agents = [process for process in known if process.role == "agent"]
    least = {p.title: p.silent_seconds for p in sorted(agents, key=lambda p: -p.silent_seconds)}
    return [
        f"A{title[1:]} has been silent for {seconds} s: check its network, or start "
        "`railbird capture` there again. After ten minutes it is forgotten."
        for title, seconds in least.items()
        if seconds >= SILENT_SECONDS
    ]


def log_events(client: Client, after: str | None = None) -> Iterator[LogEvent]:
    """The kept events after one, the newest first."""
    before, oldest = b"+", f"({after}" if after else "-"
    while entries := client.xrevrange(keys.LOGS, before, oldest, count=_PAGE):
        before = b"(" + entries[-1][0]
        for entry_id, entry in entries:
            with suppress(msgspec.DecodeError, UnicodeDecodeError, KeyError):
                yield _log_event(entry_id, entry)


def _log_event(entry_id: bytes, entry: dict[bytes, bytes]) -> LogEvent:
    fields = msgspec.json.decode(entry[b"json"], type=dict[str, object])
    text = {k: str(v)[-_LONGEST_VALUE:] for k, v in fields.items() if v is not None}
    role, machine = (entry[key].decode(errors="replace") for key in (b"process", b"machine"))
    time_ms, heading = int(entry_id.partition(b"-")[0]), (text.pop("level"), text.pop("event"))
    return LogEvent(entry_id.decode(), time_ms, *heading, role, machine, text)
