"""Commands that work on the store itself: `sql`, `alias`, `note` and `rebuild`."""

import os
import shlex
import sys
from contextlib import closing
from itertools import chain, islice
from typing import Annotated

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

Site = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where the name is used on several sites.")
]

_ROWS_SHOWN = 1000


def sql(
    query: Annotated[
        str, typer.Argument(help="One SELECT over hands, seats, actions, players or notes.")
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


def rebuild(
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=256, help="By default, one a core.")
    ] = None,
) -> None:
    """Work all statistics out again from the stored records, as rq jobs.

    Example: railbird rebuild --workers 4
    """
    from railbird.cli import display
    from workers.hub import running_hub
    from workers.rebuild import rebuild as run_jobs

    count = min(4, os.cpu_count() or 1) if workers is None else workers
    with (
        stop_request() as stop,
        running_hub(begin("rebuild", quiet=True), count) as hub,
        display.progress("Rebuilding") as meter,
        closing(run_jobs(hub)) as shares,
    ):
        for share in shares:
            meter.show(share)
            if stop.is_set():
                raise typer.Exit(INTERRUPTED)
        hands = sum(hub.store.counts().values())
    print(f"Rebuilt the statistics of {plural(hands, 'hand')}.")


def _plain(cell: object) -> object:
    """SQLite sums amounts as binary fractions, whose last digits are noise."""
    if isinstance(cell, float):
        return float(f"{cell:.12g}") if abs(cell) < 10**8 else round(cell, 4)
    return cell
