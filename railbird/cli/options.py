"""Arguments and options that several commands have, so that each is spelled once."""

from pathlib import Path
from typing import Annotated

import typer

HandReference = Annotated[
    str,
    typer.Argument(metavar="HAND", help="The client's number, or the start of the hand's id."),
]
PlayerName = Annotated[str, typer.Argument(help="Any of the player's names.")]

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="A new file, instead of standard output."),
]
Seed = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The same seed deals the same cards.")
]
Site = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where the name is used on several sites.")
]
