"""The `table` command: a poker table to try Railbird on."""

import math
import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from glyphs.errors import RailbirdError
from pipeline.analytics.filter import Filter
from pipeline.formats.text import printable
from pipeline.poker.records import Hand
from railbird.cli.common import INTERRUPTED, open_store, stop_request
from railbird.cli.filters import filtered
from railbird.cli.options import Seed
from railbird.practice.notation import Notation

_FILMED_BOT_HANDS = 10
_STORED_HANDS = 10_000  # about 60 hours of play
_NO_TK = (
    "windows need Tk, which this Python lacks: install python3-tk (Debian, Ubuntu), "
    "python3-tkinter (Fedora) or python-tk (Homebrew). `--video FILE` needs none"
)


def _a_number(value: float) -> float:
    if math.isnan(value):
        raise typer.BadParameter("nan is not a number")
    return value


@filtered()
def table(
    which: Filter,
    histories: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Hand histories to play.", readable=False),
    ] = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Play stored hands, as any filter below does.")
    ] = False,
    hands: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=10**9, help="Stop after this many hands in all."),
    ] = None,
    tables: Annotated[int, typer.Option(metavar="N", min=1, max=9, help="Tables at once.")] = 1,
    theme: Annotated[
        Literal["modern", "classic"], typer.Option(help="The client to imitate.")
    ] = "modern",
    font: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write in this font.", readable=False)
    ] = None,
    amounts: Annotated[
        Notation, typer.Option(help="$1,420.50, 1.420,50 €, $12.5K or 37.5 BB.")
    ] = Notation.PLAIN,
    scale: Annotated[
        float,
        typer.Option(metavar="N", min=0.5, max=2.5, callback=_a_number, help="Size of a table."),
    ] = 1,
    speed: Annotated[
        float,
        typer.Option(metavar="N", min=0.1, max=20, callback=_a_number, help="Pace of the play."),
    ] = 1,
    seed: Seed = None,
    video: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write .mkv or .mp4, not windows.", readable=False),
    ] = None,
    fps: Annotated[
        float,
        typer.Option(metavar="N", min=0.5, max=60, callback=_a_number, help="Of the video."),
    ] = 10,
    crf: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=51, help="Make the video lossy; 23 is usual."),
    ] = None,
) -> None:
    """Open a practice table, where bots or recorded hands play.

    To try live capture without a poker client, run `railbird up`, `railbird table` and
    `railbird capture` in three terminals, and keep the table in view. `railbird hands` then lists
    what was read, under the site "Railbird Practice".

    Example: railbird table --theme classic --tables 2
    """
    from railbird.practice.playback import Appearance, Playback
    from railbird.practice.script import scenes
    from railbird.practice.sources import shared_out

    if crf and not video:
        raise RailbirdError("--crf is for a video: add --video FILE")
    seed = random.randrange(2**32) if seed is None else seed
    recorded = _recorded(histories or [], stored or which != Filter(), which)
    if recorded is None:
        dealt = _by_bots(tables, hands or (_FILMED_BOT_HANDS * tables if video else None), seed)
    elif not (dealt := shared_out(islice(recorded, hands), tables)):
        raise RailbirdError("there is no hand to play")
    look = Appearance(theme, font, scale, amounts)
    playing = [Playback(scenes(part, seed + place), look) for place, part in enumerate(dealt)]
    with stop_request() as stop:
        if not video:
            try:
                from railbird.practice import windows
            except ImportError as error:
                raise RailbirdError(_NO_TK) from error
            windows.show(playing, speed, stop)
            return
        from railbird.practice.video import film, frames

        seconds = film(video, frames(playing, fps, speed), crf, stop)
    print(f"Wrote {seconds:,.0f} s of play to {printable(str(video))}, for `railbird replay`.")
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)


def _recorded(histories: list[Path], stored: bool, which: Filter) -> Iterator[Hand] | None:
    from railbird.practice.sources import history_hands, playable

    if histories and stored:
        raise RailbirdError("filters and --stored choose from the store, so they take no PATH")
    if missing := [path for path in histories if not path.exists()]:
        raise RailbirdError(f"{missing[0]} does not exist")
    if stored:
        with open_store() as store:
            return playable(list(store.hands(which, limit=_STORED_HANDS)), _skip)
    return playable(history_hands(histories, _skip), _skip) if histories else None


def _by_bots(tables: int, hands: int | None, seed: int) -> list[Iterator[Hand]]:
    from railbird.practice.bots import bot_hands

    shares = [hands and len(range(place, hands, tables)) for place in range(tables)]
    return [islice(bot_hands(seed + place), n) for place, n in enumerate(shares) if n != 0]


def _skip(what: str, why: str) -> None:
    print(printable(f"Skipped {what}: {why}"), file=sys.stderr)
