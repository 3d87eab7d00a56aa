"""Commands that work on the store itself: `sql`, `alias`, `note`, `study` and `rebuild`."""

import os
import shlex
import sys
import threading
from collections.abc import Iterable
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from glyphs.errors import RailbirdError
from pipeline.formats.text import printable
from railbird.cli.common import (
    INTERRUPTED,
    Json,
    begin,
    open_store,
    plural,
    print_json_lines,
    stop_request,
)

if TYPE_CHECKING:
    from workers.hub import Hub

Site = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where the name is used on several sites.")
]

Workers = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=256, help="By default, one a core.")
]

_ROWS_SHOWN = 1000
_MOST_WORKERS_UNASKED = 8


def sql(
    query: Annotated[
        str,
        typer.Argument(help="One SELECT over hands, seats, actions, strengths, players or notes."),
    ],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: Json = False,
) -> None:
    """Run a read-only SQL query.

    Example: railbird sql "SELECT position, avg(vpip) FROM seats GROUP BY position"
    """
    from pipeline.formats.spreadsheet import write_csv

    with open_store() as store:
        found = store.sql(query)
        columns = next(found)
        rows = ([_plain(cell) for cell in row] for row in found)
        if as_json:
            print_json_lines(dict(zip(columns, row, strict=True)) for row in rows)
        elif as_csv:
            write_csv(sys.stdout, chain([columns], rows))
        else:
            from railbird.cli import reports

            reports.print_rows(columns, list(islice(rows, _ROWS_SHOWN)))
            if next(rows, None):
                print(f"These are the first {_ROWS_SHOWN:,} rows; --csv and --json give all.")


def alias(
    name: Annotated[str | None, typer.Argument(help="The name to go by.")] = None,
    others: Annotated[
        list[str] | None, typer.Argument(help="The same player's other names.")
    ] = None,
    site: Site = None,
    alias_site: Annotated[
        str | None, typer.Option(metavar="NAME", help="The other names' site, if it differs.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Set NAME apart again.")] = False,
) -> None:
    """Count several names as one player. Alone, lists aliases and likely misreadings.

    Example: railbird alias "Ill Lil" "lll Lil"
    """
    if remove and (name is None or others):
        raise RailbirdError("--remove takes one name")
    with open_store() as store:
        if name is None:
            groups, lookalikes = store.aliases(), store.lookalikes()
        else:
            if remove:
                store.remove_alias(name, site)
            for other in others or ():
                store.add_alias(name, other, site=site, alias_site=alias_site)
            groups, lookalikes = [store.names(name, site)], store.lookalikes(name, site)
    for names in groups:
        print(printable(" = ".join(f"{one.name} ({one.site})" for one in names)))
    for first, second in lookalikes:
        command = shlex.join(
            ["railbird", "alias", "--site", first.site, "--", first.name, second.name]
        )
        print(printable(f"These look alike and never met. To merge them: {command}"))
    if not groups and not lookalikes:
        print("There are no aliases, and no names that look like misreadings.")


def note(
    name: Annotated[str, typer.Argument(help="The player.")],
    text: Annotated[str | None, typer.Argument(help="A note to add.")] = None,
    site: Site = None,
    remove: Annotated[int | None, typer.Option(metavar="N", help="Remove note N.")] = None,
    as_json: Json = False,
) -> None:
    """Add a note on a player, and list the player's notes.

    Example: railbird note McFly "Bluffs missed draws"
    """
    with open_store() as store:
        if remove is not None:
            store.remove_note(name, remove, site)
        if text is not None:
            store.add_note(name, text, site)
        notes = store.notes(name, site)
    if as_json:
        print_json_lines(notes)
    else:
        from railbird.cli import reports

        reports.print_notes(notes) if notes else print("No notes.")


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
    """Work out equity and opponent models for new hands.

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
        hub.start_worker(QUEUE)
    _follow("Studying", hub.finish_studies(), stop)


def _follow(title: str, shares: Iterable[float], stop: threading.Event) -> None:
    from railbird.cli import display

    with display.progress(title) as meter:
        for share in shares:
            meter.show(share)
            if stop.is_set():
                raise typer.Exit(INTERRUPTED)


def _plain(cell: object) -> object:
    """SQLite sums amounts as binary fractions, whose last digits are noise."""
    if isinstance(cell, float):
        return float(f"{cell:.12g}") if abs(cell) < 10**8 else round(cell, 4)
    return cell
