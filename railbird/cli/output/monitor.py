"""The pipeline's health on a terminal, once or continually."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from redis import RedisError
from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from pipeline.formats.text import printable
from pipeline.streams.connection import Client
from railbird.cli.common import print_json
from railbird.cli.output.display import console, numbers, table
from workers.monitor.flow import Flow, flow
from workers.monitor.heartbeats import processes
from workers.monitor.observer import Monitor, Outage
from workers.monitor.status import PipelineStatus

_EVERY_SECONDS = 1


def print_status(report: PipelineStatus) -> None:
    for part in _status(report):
        console().print(part, soft_wrap=isinstance(part, Text))


def watch(monitor: Monitor, stop: threading.Event, as_json: bool) -> None:
    before = None
    with Live(console=console(), auto_refresh=False, redirect_stdout=False) as live:
        while not stop.is_set():
            parts = list(_status(report := monitor.status()))
            if isinstance(report, PipelineStatus):
                with suppress(RedisError):  # the next look names it
                    now = flow(monitor.client, report)
                    parts += [_stages(now, before), _processes(monitor.client)]
                    before = now
            if as_json:
                print_json(report)
            elif live.console.is_terminal:
                live.update(Group(*parts), refresh=True)
            else:
                live.console.print(Group(*parts))
            time.sleep(_EVERY_SECONDS)


def _status(report: PipelineStatus | Outage) -> Iterator[RenderableType]:
    yield Text("healthy", "green") if report.healthy else Text("not healthy", "red")
    yield from (Text(f"  {printable(problem)}") for problem in report.problems)
    if isinstance(report, Outage):
        return
    yield Text(
        f"Redis: {printable(report.redis)}\nWorkers: {report.workers}\nAgents: {report.agents}\n"
        f"Failed jobs: {report.failed_jobs}\nRecords waiting: {report.records_waiting}"
    )
    if report.hands is not None:
        yield Text("Stored hands: " + ", ".join(f"{n} {s}" for s, n in report.hands.items()))
    if report.unstudied:
        yield Text(f"Waiting to be studied: {report.unstudied}")
    if (losses := report.losses).frames_lost or losses.frames_set_aside:
        yield Text(f"Frames lost: {losses.frames_lost}; set aside: {losses.frames_set_aside}")
    if last := losses.last_set_aside:
        yield Text(printable(f"  The last was {last.frame} of {last.stream}: {last.cause}"))
    if not report.tables:
        looking = "An agent is looking for tables. It finds one once a hand is dealt in full view."
        yield Text(
            looking if report.agents else "No table is being watched: run `railbird capture`."
        )
        return
    rows: list[list[str | Text]] = []
    for one in report.tables:
        waiting = one.frames_waiting + one.events_waiting
        figures = (one.frames, waiting, len(one.unreadable_fields), one.verified, one.partial)
        rows.append([Text(printable(one.name)), one.sight, *map(str, figures)])
    counts = numbers("Frames", "Waiting", "Unreadable", "Verified", "Partial")
    yield table(["Table", "State", *counts], rows)
    yield from (Text(printable(f"{t.name}: {t.learning}")) for t in report.tables if t.learning)


def _stages(now: Flow, before: Flow | None) -> Table:
    rows: list[list[str | Text]] = []
    for index, stage in enumerate(now.stages):
        rate = ""
        if before and now.time_ms > before.time_ms:
            done = max(0, stage.done - before.stages[index].done)
            rate = f"{1000 * done / (now.time_ms - before.time_ms):.1f}"
        rows.append([stage.stage, rate, str(stage.waiting), f"{stage.lag_ms / 1000:.1f} s"])
    caption = None if now.latency_ms is None else f"Frame to record: {now.latency_ms} ms"
    return table(["Stage", *numbers("A second", "Waiting", "Lag")], rows, caption=caption)


def _processes(client: Client) -> Table:
    rows: list[list[str | Text]] = [
        [Text(printable(p.title)), p.state, str(p.pid), f"{p.silent_seconds} s ago"]
        for p in processes(client)
    ]
    return table(["Process", "State", *numbers("Id", "Last heard")], rows)
