"""Commands that work through the whole store as rq jobs: `study` and `rebuild`."""

import os
import threading
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from railbird.cli.common import (
    INTERRUPTED,
    begin,
    plural,
    stop_request,
)

if TYPE_CHECKING:
    from workers.hub import Hub

Workers = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=256, help="By default, one a core.")
]

_MOST_WORKERS_UNASKED = 8


def rebuild(workers: Workers = None) -> None:
    """Work all statistics out again from the records, as rq jobs.

    Example: railbird rebuild --workers 4
    """
    from workers.hub import running_hub
    from workers.rebuild import rebuild as run_jobs

    with stop_request() as stop, running_hub(begin("rebuild", quiet=True), _count(workers)) as hub:
        with closing(run_jobs(hub)) as shares:
            _follow("Counting", shares, stop)
        _study(hub, _count(workers), stop)
        hands = sum(hub.store.counts().values())
    print(f"Rebuilt the statistics of {plural(hands, 'hand')}.")


def study(workers: Workers = None) -> None:
    """Let the opponent models learn from new hands.

    `railbird up` does this as hands arrive.

    Example: railbird study --workers 4
    """
    from workers.hub import running_hub

    with stop_request() as stop, running_hub(begin("study", quiet=True), 0) as hub:
        hands = hub.store.backlog()
        _study(hub, _count(workers) if hands else 0, stop)
    print(f"Studied {plural(hands, 'hand')}.")


def _count(workers: int | None) -> int:
    return min(_MOST_WORKERS_UNASKED, os.cpu_count() or 1) if workers is None else workers


def _study(hub: "Hub", workers: int, stop: threading.Event) -> None:
    from workers.study import QUEUE

    for _ in range(workers):
        hub.workers.start(QUEUE)
    _follow("Studying", hub.finish_studies(), stop)


def _follow(title: str, shares: Iterable[float], stop: threading.Event) -> None:
    from railbird.cli import display

    with display.progress(title) as meter:
        for share in shares:
            meter.show(share)
            if stop.is_set():
                raise typer.Exit(INTERRUPTED)
