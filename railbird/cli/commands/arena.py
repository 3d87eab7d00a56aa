"""The `arena` command."""

from pathlib import Path
from typing import Annotated

import typer

from railbird.cli.common import INTERRUPTED, Json, begin, print_json_lines, stop_request
from railbird.cli.options import Seed


def arena(
    strategies: Annotated[
        list[str] | None,
        typer.Argument(
            help="Two or more of poki, juari-rules, juari-softmax, call, raise and random. "
            "By default all but raise."
        ),
    ] = None,
    deals: Annotated[
        int, typer.Option(min=1, metavar="N", help="Each is played once from every seat.")
    ] = 200,
    heads_up: Annotated[bool, typer.Option(help="Play every pair against each other.")] = True,
    ring: Annotated[bool, typer.Option(help="Play all at one table.")] = True,
    seed: Seed = 0,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the hands in a SQLite store of their own."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play strategies against each other at fixed-limit.

    Ctrl-C ends early, with the results so far.

    Example: railbird arena poki juari-rules --deals 2000
    """
    from railbird import arena
    from railbird.cli.output.arena_report import print_results
    from railbird.cli.output.display import progress

    begin("arena", quiet=True)
    with stop_request() as stop, progress("Dealing") as meter:

        def on_deal(played: int) -> bool:
            meter.show(played / deals)
            return stop.is_set()

        results = arena.play(
            strategies or arena.LINEUP,
            deals,
            seed=seed or 0,
            heads_up=heads_up,
            ring=ring,
            store=store,
            on_deal=on_deal,
        )
    if as_json:
        print_json_lines(results)
    else:
        print_results(results, store)
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)
