"""Commands for a running pipeline: `up`, `worker`, `subscribe` and `status`."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from railbird.cli.common import Json, begin, print_json, stop_request


def up(
    workers: Annotated[
        int, typer.Option(metavar="N", min=0, max=256, help="How many rq workers to start.")
    ] = 2,
    port: Annotated[
        int | None,
        typer.Option(metavar="P", min=0, max=65535, help="For /healthz; 8787 if that is free."),
    ] = None,
) -> None:
    """Run Redis, the dispatcher and workers until stopped.

    Example: railbird up --workers 4
    """
    import structlog

    from pipeline.streams.connection import without_password
    from railbird.health import serving_health
    from workers.hub import running_hub
    from workers.status import pipeline_status

    settings = begin("hub")
    with (
        stop_request() as stop,
        running_hub(settings, workers) as hub,
        serving_health(port, lambda: pipeline_status(hub.client, settings.url)) as health,
    ):
        structlog.get_logger().info(
            "Railbird is up: run `railbird capture` to watch this screen",
            redis=without_password(settings.url),
            store=hub.store.where,
            health=health,
            workers=workers,
        )
        while not stop.is_set():  # `wait` holds a lock that the signal handler needs
            hub.supervise()
            time.sleep(0.2)


def worker(
    study: Annotated[
        bool, typer.Option("--study", help="Work out equity and opponent models instead.")
    ] = False,
) -> None:
    """Run one more rq worker, on any machine.

    Example: RAILBIRD_REDIS_URL=redis://hub:6379 railbird worker
    """
    from workers.study import QUEUE
    from workers.worker import work

    work(begin("worker").connect(), QUEUE if study else None)


def subscribe(
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this table; may be repeated.")
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(metavar="K", help="prebetting, betting, showdown or hand; may be repeated."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Resume where this subscriber stopped.")
    ] = None,
    from_start: Annotated[
        bool, typer.Option("--from-start", help="Begin with the oldest record that is kept.")
    ] = False,
    follow: Annotated[bool, typer.Option(help="Wait for new records.")] = True,
    as_json: Json = False,
) -> None:
    """Print records as hands are played.

    Example: railbird subscribe --kind hand --json
    """
    import railbird
    from railbird.cli.narrator import narrate

    begin("subscriber", quiet=True)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        railbird.subscribe(
            table=table, kind=kind, name=name, from_start=from_start, follow=follow
        ) as records,
    ):
        tell = print_json if as_json else narrate()
        for record in records:
            tell(record)


def status(as_json: Json = False) -> None:
    """Show health and lag. Fails if Redis cannot be reached.

    Example: railbird status --json
    """
    from railbird.cli import display
    from workers.status import pipeline_status

    settings = begin("status", quiet=True)
    report = pipeline_status(settings.connect(), settings.url)
    print_json(report) if as_json else display.print_status(report)
