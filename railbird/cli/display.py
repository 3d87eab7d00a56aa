"""What people see on a terminal. Names are always passed as text, never as markup."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import structlog
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from pipeline.formats.text import player_names, printable
from pipeline.poker.records import Hand, Status

if TYPE_CHECKING:
    from pipeline.store.hands import PlayerStats
    from workers.status import PipelineStatus

_LOG_PROGRESS_SECONDS = 5
_UNLIMITED = 10_000  # columns, when the output is not a terminal


def console() -> Console:
    terminal = Console(highlight=False, markup=False, emoji=False)
    if not terminal.is_terminal:
        terminal.width = _UNLIMITED
    return terminal


def print_hand(hand: Hand) -> None:
    verified = hand.status is Status.VERIFIED
    line = Text.assemble(
        (f"{hand.status:<8}", "green" if verified else "yellow"),
        f" {printable(hand.table)} ",
        (f"{hand.hand_id or '?':<5}", "bold"),
        " ",
    )
    if verified:
        line.append(_outcome(hand))
        line.append(f"  {' '.join(hand.board)}".rstrip(), "cyan")
    else:
        line.append(f"{hand.problems[0]} ")
        line.append(f"(railbird explain {hand.id[:8]})", "dim")
    console().print(line, soft_wrap=True)


def print_totals(verified: int, partial: int, store: Path) -> None:
    total = verified + partial
    summary = f"{total} hand{'s' * (total != 1)}: {verified} verified, {partial} partial."
    console().print(f"\n{summary} Stored in {printable(str(store))}", soft_wrap=True)


def print_players(players: Sequence["PlayerStats"]) -> None:
    mixed = len({(player.site, player.currency) for player in players}) > 1
    numbers = [Column(name, justify="right") for name in ("Hands", "Net", "VPIP", "PFR", "AF")]
    table = Table("Player", *numbers, *(["Site"] if mixed else []), box=box.SIMPLE_HEAD)
    for player in players:
        bets, calls = player.stats["af"]
        table.add_row(
            Text(printable(player.name)),
            str(player.hands),
            Text(f"{player.net:+,}", "green" if player.net >= 0 else "red"),
            _share(*player.stats["vpip"]),
            _share(*player.stats["pfr"]),
            Text.assemble(f"{bets / calls:.1f}" if calls else "-", _sample(bets, calls)),
            *([Text(printable(f"{player.site} ({player.currency})"))] if mixed else []),
        )
    console().print(table)


def print_status(report: "PipelineStatus") -> None:
    terminal = console()
    terminal.print(Text("healthy", "green") if report.healthy else Text("not healthy", "red"))
    for problem in report.problems:
        terminal.print(f"  {printable(problem)}", soft_wrap=True)
    terminal.print(
        f"Redis: {printable(report.redis)}\nWorkers: {report.workers}\n"
        f"Failed jobs: {report.failed_jobs}\nRecords waiting: {report.records_waiting}",
        soft_wrap=True,
    )
    if report.hands is not None:
        terminal.print("Stored hands: " + ", ".join(f"{n} {s}" for s, n in report.hands.items()))
    if not report.tables:
        terminal.print("No table is being watched: run `railbird capture`.")
        return
    counts = ("Frames", "Waiting", "Unreadable", "Verified", "Partial")
    numbers = [Column(name, justify="right") for name in counts]
    table = Table("Table", "State", *numbers, box=box.SIMPLE_HEAD)
    for row in report.tables:
        waiting = row.frames_waiting + row.events_waiting
        figures = (row.frames, waiting, len(row.unreadable_fields), row.verified, row.partial)
        table.add_row(Text(printable(row.name)), row.sight, *map(str, figures))
    terminal.print(table)


class Meter:
    """A progress bar on a terminal; a log line every few seconds elsewhere."""

    def __init__(self, bar: Progress, title: str) -> None:
        self._bar = bar
        self._task = bar.add_task(printable(title), total=1)
        self._logged = time.monotonic()

    def show(self, share: float) -> None:
        self._bar.update(self._task, completed=share)
        if self._bar.disable and time.monotonic() - self._logged >= _LOG_PROGRESS_SECONDS:
            self._logged = time.monotonic()
            structlog.get_logger().info("reading", percent=round(100 * share))

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Take the bar off the screen while something is printed."""
        if not self._bar.disable:
            self._bar.stop()
        yield
        self._bar.start()


@contextmanager
def progress(title: str) -> Iterator[Meter]:
    errors = Console(stderr=True)
    bar = Progress(
        TextColumn("Reading {task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=errors,
        transient=True,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    )
    bar.start()
    try:
        yield Meter(bar, title)
    finally:
        if not bar.disable:
            bar.stop()


def _outcome(hand: Hand) -> str:
    names, shown = player_names(hand), {shown.seat: shown.category for shown in hand.shown}
    won: dict[int, Decimal] = defaultdict(Decimal)
    for share in (share for pot in hand.pots for share in pot.winners):
        won[share.seat] += share.amount
    return ", ".join(
        f"{names[seat]} wins {amount:,}" + (f" ({shown[seat]})" if seat in shown else "")
        for seat, amount in won.items()
    )


def _share(count: int, chances: int) -> Text:
    return Text.assemble(f"{count / chances:.0%}" if chances else "-", _sample(count, chances))


def _sample(count: int, chances: int) -> tuple[str, str]:
    return f" {f'{count}/{chances}':>5}", "dim"
