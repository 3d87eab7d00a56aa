"""Commands that read the store: `stats`, `export` and `explain`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from glyphs.errors import RailbirdError
from pipeline.poker.records import Status, to_json
from railbird.cli.common import Json, begin, open_store, print_json

_CHOICES_SHOWN = 8


class Format(StrEnum):
    JSONL = "jsonl"
    TRANSCRIPT = "transcript"


def stats(as_json: Json = False) -> None:
    """Show every player's statistics, over verified hands.

    Example: railbird stats --json
    """
    from railbird.cli import display

    with open_store(begin("stats", quiet=True)) as store:
        players = store.players()
    if as_json:
        for player in players:
            print_json(player._asdict())
    elif players:
        display.print_players(players)
    else:
        print("No verified hands yet. Try `railbird demo`, or `railbird replay VIDEO`.")


def export(
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSONL,
    status: Annotated[Status | None, typer.Option(help="Only hands with this status.")] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file, instead of standard output.")
    ] = None,
) -> None:
    """Write the stored hands, oldest first, in UTF-8.

    Example: railbird export --format transcript
    """
    from pipeline.formats.transcript import transcript

    if output and output.is_file():
        raise RailbirdError(f"{output} exists already; export to a new file")
    with (
        open_store(begin("export", quiet=True)) as store,
        output.open("wb") if output else nullcontext(sys.stdout.buffer) as file,
    ):
        for hand in store.hands(status):
            file.write(
                (to_json(hand) if form is Format.JSONL else transcript(hand).encode()) + b"\n"
            )
        file.flush()


def explain(
    hand: Annotated[
        str, typer.Argument(help="The client's number, such as 1-3, or the start of the hand's id.")
    ],
    frames: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save the kept frames there, as PNG.")
    ] = None,
) -> None:
    """Show what was seen of a hand, and where it stopped making sense.

    Example: railbird explain 1-3 --frames doubt/
    """
    from pipeline import evidence
    from pipeline.formats.explanation import explanation, save_frames

    with open_store(begin("explain", quiet=True)) as store:
        found = store.find(hand) if hand else []
        if not found:
            raise RailbirdError(f"no stored hand has the number or id {hand!r}")
        if len(found) > 1:
            choices = "; ".join(
                f"{one.id[:8]} ({one.status}, {one.table}, {one.time:%Y-%m-%d %H:%M} UTC)"
                for one in found[-_CHOICES_SHOWN:]
            )
            raise RailbirdError(f"{len(found)} hands match {hand!r}; name one by its id: {choices}")
        data = store.evidence(found[0])
    kept = evidence.unpack(data) if data else None
    print(explanation(found[0], kept))
    if frames and kept and kept.frames:
        count, doubtful = save_frames(kept, frames)
        print(f"Saved {count} frames in {frames}" + (f"; look at {doubtful}" if doubtful else ""))
    elif frames:
        raise RailbirdError("this hand has no kept frames")
    elif kept and kept.frames:
        print(f"To see the frames: railbird explain {found[0].id[:8]} --frames FOLDER")
