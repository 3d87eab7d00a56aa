"""`railbird draw-poker`: the odds of three-card draw, the game, and the network as a file."""

from typing import Annotated

import typer

from glyphs.errors import RailbirdError
from pipeline.three_card_draw.rules import Tables, parse_class
from railbird.cli.common import Json, print_json
from railbird.cli.options import Output, Seed

app = typer.Typer(
    help="Three-card draw, by Jensen's Bayesian network.",
    epilog="Example: railbird draw-poker play",
    no_args_is_help=True,
    rich_markup_mode=None,
)

TablesOption = Annotated[
    Tables,
    typer.Option("--numbers", case_sensitive=False, help="Jensen's, or derived with real cards."),
]


@app.command()
def odds(
    first: Annotated[
        int | None, typer.Option(metavar="N", help="Cards the opponent changed first: 0 to 3.")
    ] = None,
    second: Annotated[
        int | None, typer.Option(metavar="N", help="Cards the opponent changed next: 0 to 2.")
    ] = None,
    mine: Annotated[
        str | None,
        typer.Option(
            metavar="HAND",
            help="Your three cards, or their class: nothing, ace, pair, aces, flush, straight, "
            "trips or straight-flush.",
        ),
    ] = None,
    tables: TablesOption = Tables.JENSEN,
    as_json: Json = False,
) -> None:
    """Work out the chance that your hand is the better one.

    Example: railbird draw-poker odds --first 1 --second 1 --mine pair
    """
    from railbird import draw_poker
    from railbird.cli.output import draw_display

    result = draw_poker.odds(first, second, mine, tables)
    if as_json:
        print_json(result)
    else:
        draw_display.print_odds(result, None if mine is None else parse_class(mine))


@app.command()
def play(
    hands: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many hands.")
    ] = None,
    tables: TablesOption = Tables.JENSEN,
    seed: Seed = None,
) -> None:
    """Play against the computer, which decides by the network.

    Example: railbird draw-poker play --hands 10
    """
    from railbird.cli.output import draw_display

    draw_display.play(hands, tables, seed)


@app.command()
def export(output: Output = None, tables: TablesOption = Tables.JENSEN) -> None:
    """Write the network as BIF, for Bayesian-network tools.

    Example: railbird draw-poker export --output poker.bif
    """
    from railbird import draw_poker

    if output is None:
        print(draw_poker.to_bif(tables), end="")
    elif output.is_file():
        raise RailbirdError(f"{output} exists already; export to a new file")
    else:
        output.write_text(draw_poker.to_bif(tables), "ascii")
