"""Routes for players. A name travels in the query, since it may hold any character."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import Body, Query
from msgspec import Struct

from glyphs.errors import RailbirdError
from pipeline.analytics.filter import Filter
from pipeline.analytics.results import Name, Note, PlayerStats, Standing, Timing
from pipeline.models.summary import Summary
from pipeline.store.database import reading
from pipeline.store.read import people, queries, statistics
from railbird._store import Store
from railbird.dashboard.backend import Sources
from railbird.dashboard.routing import Paging, Which, WhichOfAPlayer, answers

Text = Annotated[str, Body(embed=True)]


class Player(Struct):
    overall: PlayerStats
    field: PlayerStats
    """The other players pooled; an even sample of them where there are thousands."""
    positions: list[PlayerStats]
    timing: list[Timing]
    names: list[Name]
    notes: list[Note]


class Ranges(Struct):
    shown: dict[str, int]
    model: Summary


@answers("GET", "/players")
def players(
    sources: Sources,
    which: Which,
    paging: Paging,
    sort: Annotated[str, Query(description="hands, name, bb_per_100 or a statistic.")] = "hands",
    ascending: bool = False,
    search: Annotated[str, Query(max_length=200)] = "",
    min_hands: Annotated[int, Query(ge=1)] = 1,
) -> list[PlayerStats]:
    """Most hands first, unless sorted otherwise."""
    chosen = partial(sources.store.players, which, min_hands=min_hands, search=search)
    return paging.page(partial(chosen, sort=sort, ascending=ascending))


@answers("GET", "/player")
def player(sources: Sources, name: str, filters: WhichOfAPlayer, site: str | None = None) -> Player:
    """`site` says whose name it is. The filters hold for the field too."""
    store, who = sources.store, _on_every_site(sources.store, name, site)
    which = replace(filters, player=who.player, site=who.site)
    overall = store.player(which.player or name, which)
    with reading(sources.hands.engine) as connection:
        field = statistics.field(connection, filters, queries.name_keys(connection, which))
    names, notes = store.names(name, site=site), store.notes(name, site=site)
    by_position = store.breakdown("position", which)
    return Player(overall, field, by_position, store.timing(which), names, notes)


@answers("GET", "/player/standings")
def standings(
    sources: Sources, name: str, currency: str, site: str | None = None
) -> list[Standing]:
    return sources.store.standings(name, currency, site=site)


@answers("GET", "/player/ranges")
def ranges(sources: Sources, name: str, site: str | None = None) -> Ranges:
    """The hands that a player has shown, and those that the model expects."""
    return Ranges(sources.store.shown_hands(name, site=site), sources.store.model(name, site=site))


@answers("GET", "/player/lookalikes")
def lookalikes(sources: Sources, name: str, site: str | None = None) -> list[tuple[Name, Name]]:
    """Pairs of names of which one may be a misreading of the other."""
    return sources.store.lookalikes(name, site=site)


@answers("POST", "/player/notes")
def add_note(sources: Sources, name: str, text: Text, site: str | None = None) -> list[Note]:
    sources.store.add_note(name, text, site=site)
    return sources.store.notes(name, site=site)


@answers("DELETE", "/player/notes/{number}")
def remove_note(sources: Sources, name: str, number: int, site: str | None = None) -> list[Note]:
    sources.store.remove_note(name, number, site=site)
    return sources.store.notes(name, site=site)


@answers("POST", "/player/aliases")
def add_alias(
    sources: Sources,
    name: str,
    alias: Text,
    alias_site: Annotated[str | None, Body()] = None,
    site: str | None = None,
) -> list[Name]:
    """Without `alias_site`, the alias is looked for on the player's site, and then on any."""
    with reading(sources.hands.engine) as connection:
        if not (alias_site or people.known_among(connection, [alias], site or "")):
            alias_site = people.find(connection, alias, None).site
    sources.store.add_alias(name, alias, site=site, alias_site=alias_site)
    return sources.store.names(name, site=site)


@answers("DELETE", "/player/aliases")
def remove_alias(sources: Sources, name: str, site: str | None = None) -> list[Name]:
    """Count this name by itself again."""
    sources.store.remove_alias(name, site=site)
    return sources.store.names(name, site=site)


def _on_every_site(store: Store, name: str, site: str | None) -> Filter:
    """A filter's site would leave out aliases elsewhere, so use a name that needs none."""
    for one in store.names(name, site=site):
        with suppress(RailbirdError):
            store.names(one.name)
            return Filter(player=one.name)
    return Filter(player=name, site=site)
