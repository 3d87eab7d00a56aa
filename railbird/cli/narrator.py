"""Records as running text, for `railbird subscribe`."""

from collections.abc import Callable

from pipeline.formats.text import printable
from pipeline.poker.records import BettingRecord, Hand, PrebettingRecord, Record, ShowdownRecord
from pipeline.reducer.wording import describe_action
from railbird.cli.display import print_hand


def narrate() -> Callable[[Record], None]:
    """A printer that remembers who sits where, since only a hand's first record has the names."""
    seated: dict[str, dict[int, str | None]] = {}

    def tell(record: Record) -> None:
        if isinstance(record, Hand):
            seated.pop(record.table, None)
            print_hand(record)
            return
        if isinstance(record, PrebettingRecord):
            seated[record.table] = {seat.seat: seat.name for seat in record.seats}
        names = seated.get(record.table, {})
        text = _sentence(record, lambda seat: names.get(seat) or f"seat {seat}")
        print(printable(f"{'':<8} {record.table} {record.hand_id or '?':<5} {text}"), flush=True)

    return tell


def _sentence(
    record: PrebettingRecord | BettingRecord | ShowdownRecord, who: Callable[[int], str]
) -> str:
    if isinstance(record, PrebettingRecord):
        return f"{len(record.seats)} players, blinds {record.small_blind or '?'}/{record.big_blind}"
    if isinstance(record, ShowdownRecord):
        parts = [f"{who(s.seat)} shows {' '.join(s.cards)} ({s.category})" for s in record.shown]
        parts += [f"{who(seat)} mucks" for seat in record.mucked]
        return "; ".join(parts) or "no showdown"
    if (action := record.action) is None:
        return f"{record.street}: {' '.join(record.board)}"
    all_in = " and is all in" if action.all_in else ""
    return f"{who(action.seat)} {describe_action(action.kind, str(action.chips))}{all_in}"
