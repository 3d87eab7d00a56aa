"""The command that reads still images."""

import sys
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glyphs.errors import RailbirdError
from pipeline.formats.text import printable
from railbird.cli.common import Json, Profile, print_json

if TYPE_CHECKING:
    from pipeline.reading.snapshot import SeatSnapshot, Snapshot


def read(
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE...", help="Screenshots.", readable=False)
    ],
    profile: Profile = None,
    as_json: Json = False,
) -> None:
    """Show what the table in each screenshot reads as.

    Example: railbird read table.png --json
    """
    from pipeline.client import choose_profiles
    from railbird._screenshot import read_with
    from workers.monitor.logs import configure_logging

    configure_logging("read", "warning")
    profiles, failed = choose_profiles(profile), False
    for image in images:
        try:
            snapshots = read_with(image, profiles, is_named=profile is not None)
        except RailbirdError as error:
            print(f"railbird: {printable(str(error))}", file=sys.stderr)
            failed = True
        else:
            for snapshot in snapshots:
                (print_json if as_json else _show)(snapshot)
    raise typer.Exit(failed)


def _show(snapshot: "Snapshot") -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    from railbird.cli.output.display import console

    def shown(key: str, value: str | Decimal | list[str] | None) -> str:
        if isinstance(value, Decimal):
            return f"{value:,f}{' BB' * snapshot.in_blinds}"
        text = " ".join(value) if isinstance(value, list) else printable(value or "")
        return "?" if key in snapshot.unsure else text

    def row(seat: "SeatSnapshot") -> list[str]:
        key = f"seats.{seat.seat}"
        return [
            f"{seat.seat}{' D' * (seat.seat == snapshot.button)}",
            shown(f"{key}.name", seat.name) + " (unsure)" * (seat.seat in snapshot.unsure_names),
            *(shown(f"{key}.{part}", getattr(seat, part)) for part in ("stack", "bet")),
            shown(f"{key}.cards", seat.cards) or ("face down" if seat.in_hand else ""),
            ", ".join(
                filter(None, (printable(seat.label or ""), shown(f"{key}.action", seat.action)))
            ),
        ]

    facts = {"Hand": "hand_id", "Pot": "pot", "Board": "board"}
    said = {title: shown(key, getattr(snapshot, key)) for title, key in facts.items()}
    said["Button"] = shown("button", None)
    amounts = (Column(title, justify="right") for title in ("Stack", "Bet"))
    table = Table("Seat", "Player", *amounts, "Cards", "Label", box=box.SIMPLE_HEAD)
    for cells in map(row, snapshot.seats):
        if cells[0].endswith("D") or any(cells[1:]):
            table.add_row(*map(Text, cells))
    terminal = console()
    heading = Text.assemble((printable(snapshot.file), "bold"), f" ({printable(snapshot.profile)})")
    terminal.print(heading, soft_wrap=True)
    terminal.print("   ".join(f"{title}: {text}" for title, text in said.items() if text), table)
