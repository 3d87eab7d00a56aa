"""Health and lag, read from Redis and the store."""

from collections.abc import Iterator

from msgspec import Struct

from pipeline.messages import Sight
from pipeline.poker.records import Status
from pipeline.reading.profile_mismatch import ADVICE
from pipeline.store.database import StoreError
from pipeline.streams import frames, keys
from pipeline.streams.connection import Client, entry_order, now_ms, without_password
from pipeline.streams.hub_info import read_hub_info
from pipeline.streams.losses import Losses, losses
from workers.jobs.hub_store import hub_store
from workers.jobs.stages import Stage
from workers.jobs.store_job import storing_error
from workers.monitor.failures import failure_count
from workers.monitor.heartbeats import State, processes
from workers.monitor.problems import of_agents, of_hands, of_hub, of_workers
from workers.monitor.relay import relay_agents
from workers.monitor.table_status import COUNTED, TableStatus, table_statuses

_LAGGING_FRAMES = 100
_UNSTORED_MS = 8000
_RECENT_MS = 60_000
_FULL_SHARE = 0.98
_SLOW_TO_READ = "one worker reads all the clients that Railbird learned by itself, so watch fewer"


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
    hands_set_aside: int | None
    losses: Losses
    tables: list[TableStatus]


def pipeline_status(client: Client, url: str) -> PipelineStatus:
    relay_agents(client)  # or they would seem silent whenever the hub is
    hub, known, memory = read_hub_info(client), processes(client), client.info("memory")
    alive = [process for process in known if process.state is State.ALIVE]
    is_at_limit = 0 < _FULL_SHARE * memory["maxmemory"] < memory["used_memory"]
    problems = [*of_hub(hub, is_at_limit), *of_workers(known)]
    if not is_at_limit:  # then Redis refuses their heartbeats
        problems += of_agents(known)

    hands = unstudied = set_aside = None
    error = storing_error(client)
    try:
        if store := hub_store(client):
            hands, unstudied, set_aside = store.counts(), store.backlog(), store.count_set_aside()
            problems += of_hands(set_aside, store.set_aside(1) if set_aside else [])
    except StoreError as failure:
        error, store = error or str(failure), None
    if error:
        problems.append(f"Hands are not being stored, and wait in Redis until this ends: {error}")
    elif hub and any(Stage.ANALYTICS in process.queues for process in alive):
        problems += _waiting_hands(client)

    tables, lost = table_statuses(client, store, frames.tables(client)), losses(client)
    problems += (problem for table in tables for problem in _table_problems(table))
    if (last := lost.last_set_aside) and now_ms(client) - last.time_ms < _RECENT_MS:
        problems.append(
            f"Frame {last.frame} of {last.stream} was set aside: {last.cause}. "
            "If this keeps happening, run `railbird doctor` on its agent's machine."
        )
    return PipelineStatus(
        healthy=not problems,
        problems=problems,
        redis=without_password(url),
        workers=sum(Stage.OCR in process.queues for process in alive),
        agents=sum(process.role == "agent" for process in alive),
        failed_jobs=failure_count(client),
        records_waiting=Stage.ANALYTICS.unread(client, keys.EVERY_TABLE, COUNTED),
        hands=hands,
        unstudied=unstudied,
        hands_set_aside=set_aside,
        losses=lost,
        tables=tables,
    )


def _waiting_hands(client: Client) -> Iterator[str]:
    """A store that is locked gives no error for a minute."""
    for oldest, _ in client.xrange(keys.HANDS, b"(" + Stage.ANALYTICS.cursor(client), count=1):
        if (waited_ms := now_ms(client) - entry_order(oldest)[0]) > _UNSTORED_MS:
            yield (
                f"Hands have waited {waited_ms // 1000} s to be stored: close any other program "
                "that writes to the store, or check its disk."
            )


def _table_problems(table: TableStatus) -> Iterator[str]:
    waiting = table.frames_waiting + table.events_waiting
    if waiting > _LAGGING_FRAMES and not table.is_replayed:
        cure = _SLOW_TO_READ if table.floats else "add workers with `railbird worker`"
        yield f"Table {table.name} is {waiting} frames behind: {cure}."
    if table.sight == Sight.MISMATCH:
        yield f"Table {table.name} does not fit its profile: {ADVICE}."
