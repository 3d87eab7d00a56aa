"""Commands for what a person knows of a player: `alias` and `note`."""

import shlex
from typing import Annotated

import typer

from glyphs.errors import RailbirdError
from pipeline.formats.text import printable
from railbird.cli.common import (
    Json,
    open_store,
    print_json_lines,
)
from railbird.cli.options import PlayerName, Site


def alias(
    name: Annotated[str | None, typer.Argument(help="The name to go by.")] = None,
    others: Annotated[
        list[str] | None, typer.Argument(help="The same player's other names.")
    ] = None,
    site: Site = None,
    alias_site: Annotated[
        str | None, typer.Option(metavar="NAME", help="The other names' site, if it differs.")
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Set this name apart again.")
    ] = None,
) -> None:
    """Count several names as one player. Alone, lists aliases and likely misreadings.

    Example: railbird alias McFly "Mc Fly"
    """
    if remove is not None and name is not None:
        raise RailbirdError("--remove takes one name")
    if alias_site is not None and not others:
        raise RailbirdError("--alias-site is the site of the other names, and none is given")
    with open_store() as store:
        if remove is not None:
            store.remove_alias(name := remove, site=site)
        if name is None:
            groups, lookalikes = store.aliases(site=site), store.lookalikes(site=site)
        else:
            for other in others or ():
                store.add_alias(name, other, site=site, alias_site=alias_site)
            groups, lookalikes = [store.names(name, site=site)], store.lookalikes(name, site=site)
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
    name: PlayerName,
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
            store.remove_note(name, remove, site=site)
        if text is not None:
            store.add_note(name, text, site=site)
        notes = store.notes(name, site=site)
    if as_json:
        print_json_lines(notes)
    else:
        from railbird.cli.output import reports

        reports.print_notes(notes) if notes else print("No notes.")
