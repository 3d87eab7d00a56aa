"""Which processes are alive, by the heartbeats that they leave in Redis."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pipeline.streams import keys
from pipeline.streams.connection import Client, Command

BEAT_SECONDS = 0.5
SILENT_SECONDS = 6
"""Ten heartbeats or more, which a busy machine does not miss."""

_FORGET_SECONDS = 600


class State(StrEnum):
    ALIVE = "alive"
    STUCK = "stuck"
    """It sends heartbeats, but its work stands still."""
    SILENT = "silent"
    DIED = "died"
    """A hub saw it end, and has started another."""
    ENDED = "ended"
    """It said so itself."""


class Process(Struct, frozen=True):
    """Times are by Redis's clock, so that a wrong clock elsewhere does not matter."""

    role: str
    machine: str
    pid: int
    name: str | None = None
    """An agent's, which begins its tables' names."""
    seen_at: int = 0
    silent_seconds: int = 0
    id: str = ""
    state: State = State.ALIVE
    queues: tuple[str, ...] = ()
    """A worker's, once it is ready."""
    hub: str | None = None
    """The id of the hub that started this worker, and will replace it."""
    started_ms: int = 0
    ran_ms: int = 0
    """From its start to its last heartbeat."""

    @property
    def title(self) -> str:
        return f"{self.role} {self.name or self.machine}"


def heartbeat(process: Process, now_ms: int) -> Command:
    beat = replace(process, seen_at=now_ms // 1000, started_ms=now_ms - process.ran_ms)
    return ("HSET", keys.PROCESSES, process.id, msgspec.json.encode(beat))


def processes(client: Client) -> list[Process]:
    """Those that run, and those that failed in the last ten minutes and are still missed."""
    known = [p for p in every_process(client).values() if p.silent_seconds < _FORGET_SECONDS]
    alive, replaced = {p.id for p in known if p.state is State.ALIVE}, _replaced(known)

    def is_listed(process: Process) -> bool:
        if process.state is State.DIED:
            return process.silent_seconds < SILENT_SECONDS
        if process.state is State.SILENT:
            return process.hub in alive if process.hub else process.id not in replaced
        return process.state is not State.ENDED

    return sorted(filter(is_listed, known), key=lambda p: (p.role, p.title, p.pid))


def senders(client: Client, tables: Iterable[str]) -> dict[str, Process]:
    """The agent or replay that sends each table's frames, where that is known."""
    known = every_process(client)
    return {table: known[one] for table in tables for one in _sender_ids(table) if one in known}


def forget(client: Client, tables: Sequence[str]) -> None:
    """A process with an open table is kept, or that table would look live again."""
    needed = {one for table in tables for one in _sender_ids(table)}
    for key, process in every_process(client).items():
        if process.silent_seconds >= _FORGET_SECONDS and key not in needed:
            client.hdel(keys.PROCESSES, key)


def _sender_ids(table: str) -> tuple[str, str]:
    """An agent's id begins with the name on its credentials, so that it cannot pass for another."""
    agent, _, rest = table.partition(":")
    run = rest[: len(keys.RUN)]
    return f"{agent}:{run}", run


def every_process(client: Client) -> dict[str, Process]:
    """By id, with those that have ended or were replaced."""
    now, found = client.time()[0], {}
    for key, data in client.hgetall(keys.PROCESSES).items():
        with suppress(msgspec.DecodeError):
            process = msgspec.json.decode(data, type=Process)
            silent, state = max(0, now - process.seen_at), process.state
            if silent >= SILENT_SECONDS and state in (State.ALIVE, State.STUCK):
                state = State.SILENT
            found[key.decode()] = replace(process, silent_seconds=silent, state=state)
    return found


def _replaced(known: Sequence[Process]) -> set[str]:
    """Silent processes that were started again. One that ran beside them does not count."""
    by_start = sorted((p for p in known if not p.hub), key=lambda p: p.started_ms)
    unmatched: list[Process] = []
    replaced = set()
    for new in by_start:
        for old in unmatched:
            if _kind(old) == _kind(new) and old.started_ms + old.ran_ms < new.started_ms:
                unmatched.remove(old)
                replaced.add(old.id)
                break
        if new.state is State.SILENT:
            unmatched.append(new)
    return replaced


def _kind(process: Process) -> tuple[object, ...]:
    return process.role, process.machine, process.name, "ocr" in process.queues or process.queues
