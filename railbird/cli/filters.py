"""The options that select hands, spelled alike in every command that has them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from pipeline.analytics.filter import Filter

_OPTIONS = {
    "player": ("NAME", "Only this player, under any alias."),
    "site": ("NAME", "Only this site."),
    "since": ("DATE", "From this day or moment, in UTC: 2021-07-30."),
    "until": ("DATE", "Up to and including this day or moment."),
    "currency": ("CODE", "USD, EUR, play, chips, ..."),
    "stakes": ("BLINDS", "0.25/0.50, or cash, or tournament."),
    "betting": ("KIND", "no-limit, pot-limit or fixed-limit."),
    "table_size": ("N", "Players dealt in: 6, or 7-10."),
    "board": ("CARDS", "Cards or ranks on the board: 'Ah K K'."),
    "min_pot": ("SIZE", "An amount, or big blinds: 40bb."),
    "max_pot": ("SIZE", "Likewise."),
    "tag": ("TAG", "Such as demo."),
    "status": ("S", "verified, partial or any."),
    "position": ("P", "ep, mp, lj, hj, co, btn, sb or bb; several with commas."),
    "cards": ("RANGE", "Hole cards: QQ+,AKs."),
    "street": ("S", "Reached at least the flop, turn, river or showdown."),
    "category": ("C", "Showed this: flush, 'two pair'; several with commas."),
    "did": ("STAT", "Took this chance: 3bet, cbet_flop; may be repeated."),
    "declined": ("STAT", "Had this chance and let it go; may be repeated."),
    "result": ("R", "won, lost or even."),
}
_REPEATED = ("position", "category", "did", "declined")


def filtered(*, without: str = "") -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options, and passes them to it as `which`."""
    names = [name for name in _OPTIONS if name != without]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(which=Filter(**given), **arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "which"]
        parameters = [*own, *map(_parameter, names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    metavar, meaning = _OPTIONS[name]
    option = typer.Option("--" + name.replace("_", "-"), metavar=metavar, help=meaning)
    kind = list[str] | None if name in _REPEATED else str | None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )
