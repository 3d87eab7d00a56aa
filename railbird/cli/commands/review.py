"""Commands that use the opponent models: `review` and `model`."""

from typing import Annotated

import typer

from railbird.cli.common import Json, open_store, print_json
from railbird.cli.options import HandReference, PlayerName, Site


def review(
    reference: HandReference,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose play to weigh; by default the hero's.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Walk through a finished hand: ranges, equity and choices.

    Example: railbird review 5f03bf81 --player McFly
    """
    from railbird.cli.output.review_report import print_review

    with open_store() as store:
        found = store.review(store.hand(reference), player=player)
        print_json(found) if as_json else print_review(found)


def model(
    name: PlayerName,
    site: Site = None,
    betting: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="Fixed-limit is modelled apart from no-limit and pot-limit. "
            "By default, the one with most hands.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show what the opponent models have learned of a player.

    Example: railbird model McFly
    """
    from railbird.cli.output.model_report import print_model

    with open_store() as store:
        summary = store.model(name, site=site, betting=betting)
        main = store.names(name, site=site)[0]
        print_json(summary) if as_json else print_model(main.name, summary)
