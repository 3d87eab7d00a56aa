"""Players, hands and query results on a terminal. Names are passed as text, never as markup."""

import shlex
from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo
from decimal import Decimal
from math import isfinite

from rich import box
from rich.columns import Columns
from rich.table import Column, Table
from rich.text import Text

from pipeline.analytics.filter import Filter
from pipeline.analytics.results import (
    Factor,
    Name,
    Note,
    PlayerStats,
    Statistic,
    StreetStrength,
    Timing,
    Winnings,
)
from pipeline.formats.text import marks, player_names, printable, stakes
from pipeline.local_time import local
from pipeline.poker.positions import order_of, positions
from pipeline.poker.records import UNKNOWN, Hand, Status, winnings
from railbird.cli.output.display import console

_MAIN = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet", "af": "AF", "wtsd": "WTSD"}
_BEFORE_THE_FLOP = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "rfi": "Raise first in",
    "limp": "Limp",
    "open_limp": "  as first in",
    "limp_fold": "Limp-fold",
    "cold_call": "Cold call",
    "three_bet": "3-bet",
    "squeeze": "Squeeze",
    "fold_to_three_bet": "Fold to any 3-bet",
    "fold_to_three_bet_after_raising": "  after raising",
    "four_bet": "4-bet",
    "fold_to_four_bet": "Fold to 4-bet",
    "steal": "Steal",
    "fold_to_steal": "Fold to steal",
    "fold_sb_to_steal": "  small blind",
    "fold_bb_to_steal": "  big blind",
    "three_bet_steal": "3-bet a steal",
}
_OVERALL = {
    "af": "Aggression factor",
    "afq": "Aggression frequency",
    "probe_turn": "Probe bet on the turn",
    "wwsf": "Won when saw flop",
    "wtsd": "Went to showdown",
    "wsd": "Won at showdown",
}
_BY_STREET = {
    "cbet": "C-bet",
    "fold_to_cbet": "Fold to c-bet",
    "call_cbet": "Call c-bet",
    "raise_cbet": "Raise c-bet",
    "donk": "Donk bet",
    "check_raise": "Check-raise",
}
_STREETS = ("flop", "turn", "river")
_PARTIAL = Text("partial", "yellow")
_GIVE_WAY = ("Site", "Number", "Stakes")  # in this order, on a narrow terminal


def print_players(players: Sequence[PlayerStats], by: str | None = None) -> None:
    terminal = console()
    uses = Counter(player.name for player in players)
    labels = [
        _text(player.group)
        if player.group
        else _text(player.name).append(
            f" {printable(player.site)}" * (uses[player.name] > 1), "dim"
        )
        for player in players
    ]
    # On a narrow terminal the last statistics give way, so that names stay whole.
    for shown in range(len(_MAIN), 1, -1):
        names = list(_MAIN)[:shown]
        table = _table(
            Column((by or "player").capitalize(), overflow="fold"),
            *_numbers("Hands", *(_MAIN[name] for name in names), "bb/100", "Net"),
        )
        for label, player in zip(labels, players, strict=True):
            table.add_row(
                label,
                f"{player.hands:,}",
                *(_brief(player.stats[name]) for name in names),
                Text("\n").join(
                    _give_or_take(won.bb_per_100, won.bb_per_100_margin if by else None, 0, "+")
                    for won in player.winnings
                ),
                Text("\n").join(map(_net, player.winnings)),
            )
        if _fits(table):
            break
    terminal.print(table)
    margins = "; bb/100 ± its 95% margin" * bool(by)
    terminal.print(f"Percentages, each with its 95% range{margins}.", style="dim")


def print_player(
    player: PlayerStats,
    timing: Sequence[Timing],
    aliases: Sequence[Name] = (),
    notes: Sequence[Note] = (),
    lookalikes: Sequence[Name] = (),
    zone: tzinfo | None = None,
) -> None:
    terminal = console()
    about = f"  {printable(player.site)}, {player.hands:,} hands"
    terminal.print(Text.assemble((printable(player.name), "bold"), about))
    if aliases:
        terminal.print(_text("Also " + ", ".join(f"{one.name} ({one.site})" for one in aliases)))
    if not player.hands:
        terminal.print("No verified hand matches.")
    else:
        terminal.print(_winnings(player))
        terminal.print(
            Columns(
                [
                    _listed(player, "Before the flop", _BEFORE_THE_FLOP),
                    _listed(player, "After the flop", _OVERALL),
                ]
            )
        )
        terminal.print(_by_street(player))
    if timing:
        table = _table("Time to", *_numbers("Seconds", "Actions"))
        for one in timing:
            table.add_row(one.kind, _give_or_take(one.seconds, one.margin, 1), f"{one.actions:,}")
        terminal.print(table)
    print_notes(notes, zone)
    for other in lookalikes:
        command = shlex.join(
            ["railbird", "alias", "--site", other.site, "--", player.name, other.name]
        )
        terminal.print(
            _text(f"{other.name} may be a misreading. To merge: {command}"), soft_wrap=True
        )


def print_notes(notes: Sequence[Note], zone: tzinfo | None = None) -> None:
    for note in notes:
        text = "\n    ".join(map(printable, note.text.splitlines()))
        console().print(
            Text.assemble((f"Note {note.number}, {local(note.time, zone):%Y-%m-%d}: ", "dim"), text)
        )


def print_hands(hands: Sequence[tuple[Hand, int | None]], which: Filter) -> None:
    """From the seats that come with the hands, if any do."""
    whose = {player_names(hand)[seat] for hand, seat in hands if seat is not None}
    rows = [
        _hand_cells(hand, which.zone)
        | (_seat_cells(hand, seat, len(whose) > 1) if whose else _pot_cells(hand))
        for hand, seat in hands
    ]
    for dropped in range(len(_GIVE_WAY) + 1):
        titles = [title for title in rows[0] if title not in _GIVE_WAY[:dropped]]
        table = _table()
        for title in titles:
            table.add_column(
                title,
                justify="right" if title in ("Net", "Pot") else "left",
                no_wrap=title not in ("Winner", "Player"),
                overflow="fold",
            )
        for row in rows:
            table.add_row(*(row.get(title, "") for title in titles))
        if _fits(table):
            break
    console().print(table)
    if len(whose) == 1 and which.player is None:
        console().print(f"The positions, cards and nets are those of {whose.pop()}.", style="dim")
    if marked := dict.fromkeys(mark for hand, _ in hands for mark in marks(hand)):
        console().print(f"* See the hand for: {', '.join(marked)}.", style="yellow")


def _hand_cells(hand: Hand, zone: tzinfo | None) -> dict[str, str | Text]:
    return {
        "Id": Text.assemble(hand.id[:8], ("*" * bool(marks(hand)), "yellow")),
        "Number": _text(hand.hand_id or "-"),
        "Site": _text(hand.site),
        "Time": f"{local(hand.time, zone):%Y-%m-%d %H:%M}" if hand.time else "-",
        "Stakes": stakes(hand),
        "Board": " ".join(hand.board),
    }


def _seat_cells(hand: Hand, number: int | None, is_named: bool) -> dict[str, str | Text]:
    cells: dict[str, str | Text] = {"Player": "", "Pos": "", "Cards": "", "Net": _PARTIAL}
    if seat := next((seat for seat in hand.seats if seat.seat == number), None):
        cells["Player"] = Text(player_names(hand)[seat.seat])
        cells["Pos"] = positions(hand, order_of(hand))[seat.seat]
        cells["Cards"] = " ".join(seat.cards or ())
        cells["Net"] = _PARTIAL if seat.net is None else _in(hand.currency, _signed(seat.net))
    return {title: cell for title, cell in cells.items() if is_named or title != "Player"}


def _pot_cells(hand: Hand) -> dict[str, str | Text]:
    if hand.status is not Status.VERIFIED:
        return {"Pot": "", "Winner": _PARTIAL}
    return {
        "Pot": _in(hand.currency, Text(f"{sum(pot.amount for pot in hand.pots):,}")),
        "Winner": Text(", ".join(player_names(hand)[seat] for seat in winnings(hand.pots))),
    }


def print_strengths(hand: Hand, strengths: Sequence[StreetStrength]) -> None:
    titles = _numbers("Strength", "Potential +", "Potential -", "Effective")
    table, names = _table("Against a random hand", "Street", *titles), player_names(hand)
    for one in strengths:
        figures = (f"{figure:.1%}" for figure in (one.hs, one.ppot, one.npot, one.ehs))
        table.add_row(Text(names[one.seat] * (one.street == "flop")), one.street, *figures)
    console().print(table)


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = _table()
    for index, name in enumerate(columns):
        numeric = all(isinstance(row[index], int | float | Decimal | None) for row in rows)
        table.add_column(_text(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_text("" if cell is None else str(cell)) for cell in row))
    console().print(table)


def _winnings(player: PlayerStats) -> Table:
    titles = ("Hands", "Net", "All-in adj.", "Showdown", "No showdown", "bb/100")
    table = _table("Currency", *_numbers(*titles))
    for won in player.winnings:
        table.add_row(
            _text(won.currency),
            f"{won.hands:,}",
            *map(_signed, (won.net, won.adjusted, won.showdown, won.non_showdown)),
            _give_or_take(won.bb_per_100, won.bb_per_100_margin, 1, "+"),
        )
    return table


def _listed(player: PlayerStats, title: str, labels: dict[str, str]) -> Table:
    table = _table(title, *_numbers("", "95% range", "Sample"))
    for name, label in labels.items():
        statistic = player.stats[name]
        ends = [_value(statistic, end).rstrip("%") for end in statistic.interval or ()]
        sample = Text(f"{statistic.count:,}/{statistic.chances:,}", "dim")
        table.add_row(
            label, _value(statistic, statistic.value), Text("-".join(ends), "dim"), sample
        )
    return table


def _by_street(player: PlayerStats) -> Table:
    table = _table("", *_numbers(*(f"{street.capitalize()} (95% range)" for street in _STREETS)))
    for name, label in _BY_STREET.items():
        found = [player.stats[f"{name}_{street}"] for street in _STREETS]
        samples = [f" {f'{one.count:,}/{one.chances:,}':>7}" for one in found]
        table.add_row(
            label,
            *(_brief(one, "%").append(n, "dim") for one, n in zip(found, samples, strict=True)),
        )
    return table


def _value(statistic: Statistic, value: float | None) -> str:
    if value is None or not isfinite(value):
        return "-" if value is None else "∞"
    return f"{value:.1f}" if isinstance(statistic, Factor) else f"{value:.1%}"


def _brief(statistic: Statistic, unit: str = "") -> Text:
    value, interval = statistic.value, statistic.interval
    if value is None or interval is None:
        return Text("-")
    if isinstance(statistic, Factor):
        return Text(f"{value:.1f}")
    ends = "-".join(f"{100 * end:.0f}" for end in interval)
    return Text.assemble(f"{100 * value:.0f}{unit}", (f" {f'({ends})':>7}", "dim"))


def _give_or_take(value: float, margin: float | None, places: int, sign: str = "") -> Text:
    spread = "" if margin is None else f" ±{margin:.{places}f}"
    return Text.assemble(f"{value:{sign}z.{places}f}", (spread, "dim"))


def _fits(table: Table) -> bool:
    terminal = console()
    needed = terminal.measure(table, options=terminal.options.update_width(999)).maximum
    return needed <= terminal.width


def _net(won: Winnings) -> Text:
    return _in(won.currency, _signed(won.net))


def _in(currency: str, amount: Text) -> Text:
    return amount.append(f" {printable(currency)}" * (currency != UNKNOWN), "dim")


def _signed(amount: Decimal) -> Text:
    return Text(
        f"{amount:+,}" if amount else "0", "red" if amount < 0 else "green" if amount else ""
    )


def _text(text: str) -> Text:
    return Text(printable(text))


def _numbers(*titles: str) -> list[Column]:
    return [Column(title, justify="right", no_wrap=True) for title in titles]


def _table(*columns: Column | str) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
