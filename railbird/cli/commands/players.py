"""Commands about players: `players`, `player` and `stats`."""

from dataclasses import replace
from math import isfinite
from typing import Annotated

import msgspec
import typer

from pipeline.analytics.filter import Filter
from pipeline.analytics.results import PlayerStats
from railbird.cli.common import (
    Json,
    Limit,
    nothing_found,
    open_store,
    page_size,
    print_json,
    print_json_lines,
)
from railbird.cli.filters import filtered
from railbird.cli.options import PlayerName

MinHands = Annotated[
    int, typer.Option(metavar="N", min=1, help="Only players with this many hands.")
]
Breakdown = Annotated[
    str | None,
    typer.Option("--by", metavar="B", help="position, stakes, table-size, day or month."),
]


@filtered()
def players(
    which: Filter, limit: Limit = None, min_hands: MinHands = 1, as_json: Json = False
) -> None:
    """List players with their main statistics, most hands first.

    Example: railbird players --stakes 0.25/0.50 --min-hands 100
    """
    limit = page_size(limit, as_json)
    with open_store() as store:
        found = store.players(which, min_hands=min_hands, limit=limit)
        if as_json:
            print_json_lines(found)
        elif listed := list(found):
            from railbird.cli.output import reports

            reports.print_players(listed)
            if len(listed) == limit:
                print(f"These are the first {limit}; --limit 0 lists all.")
        else:
            nothing_found("player", which != Filter() or min_hands > 1)


@filtered(without="player")
def player(
    which: Filter,
    name: PlayerName,
    by: Breakdown = None,
    as_json: Json = False,
) -> None:
    """Show one player's statistics, timing and notes.

    Example: railbird player McFly --by position
    """
    own = replace(which, player=name)
    with open_store() as store:
        groups = store.breakdown(by, own) if by is not None else [store.player(name, which)]
        if by is not None:
            _print_groups(groups, by, as_json)
            return
        timing, names = store.timing(own), store.names(name, site=which.site)
        notes = store.notes(name, site=which.site)
        lookalikes = store.lookalikes(name, site=which.site)
    similar = [other for pair in lookalikes for other in pair if other not in names]
    if as_json:
        extras = {"timing": timing, "aliases": names[1:], "notes": notes, "lookalikes": similar}
        print_json(_with_intervals(groups[0]) | extras)
    else:
        from railbird.cli.output import reports

        reports.print_player(groups[0], timing, names[1:], notes, similar, which.zone)


@filtered()
def stats(which: Filter, by: Breakdown = None, as_json: Json = False) -> None:
    """Show the statistics of all players, pooled.

    With --json, a line for every player instead.

    Example: railbird stats --json
    """
    with open_store() as store:
        if by is not None:
            _print_groups(store.breakdown(by, which), by, as_json)
        elif as_json:
            print_json_lines(store.players(which))
        elif (pooled := store.population(which)).hands:
            from railbird.cli.output import reports

            reports.print_player(pooled, store.timing(which))
            print("For each player: `railbird players`.")
        else:
            nothing_found("verified hand", which != Filter())


def _print_groups(groups: list[PlayerStats], by: str, as_json: bool) -> None:
    if as_json:
        print_json_lines(map(_with_intervals, groups))
    elif groups:
        from railbird.cli.output import reports

        reports.print_players(groups, by)
    else:
        nothing_found("verified hand", True)


def _with_intervals(found: PlayerStats) -> dict[str, object]:
    intervals = {
        name: stat.interval and [end if isfinite(end) else None for end in stat.interval]
        for name, stat in found.stats.items()
    }
    return msgspec.structs.asdict(found) | {"intervals": intervals}
