"""Records as running text, for `railbird subscribe`."""

from collections.abc import Callable, Sequence

from pipeline.formats.text import printable
from pipeline.poker.betting import DEAD_POSTS, Kind
from pipeline.poker.records import (
    Action,
    BettingRecord,
    Hand,
    PrebettingRecord,
    Record,
    ShowdownRecord,
)
from pipeline.reducer.prove.wording import describe_action
from railbird.cli.output.display import print_hand


def narrate() -> Callable[[Record], None]:
    """A printer that remembers each hand's records, since only the first has the names."""
    told: dict[str, list[PrebettingRecord | BettingRecord]] = {}

    def tell(record: Record) -> None:
        if isinstance(record, Hand | PrebettingRecord):
            told.pop(record.table, None)
        if isinstance(record, Hand):
            print_hand(record)
            return
        so_far = told.setdefault(record.table, [])
        if not isinstance(record, ShowdownRecord):
            so_far.append(record)
        opening = so_far[0] if so_far and isinstance(so_far[0], PrebettingRecord) else None
        names = {seat.seat: seat.name for seat in opening.seats} if opening else {}
        actions = [r.action for r in so_far if isinstance(r, BettingRecord) and r.action]
        known = [*opening.posts, *actions] if opening else []
        text = _sentence(record, lambda seat: names.get(seat) or f"seat {seat}", known)
        print(printable(f"{'':<8} {record.table} {record.hand_id or '?':<5} {text}"), flush=True)

    return tell


def _sentence(
    record: PrebettingRecord | BettingRecord | ShowdownRecord,
    who: Callable[[int], str],
    actions: Sequence[Action],
) -> str:
    """`actions` are the hand's so far; none if its start was not heard."""
    if isinstance(record, PrebettingRecord):
        return f"{len(record.seats)} players, blinds {record.small_blind or '?'}/{record.big_blind}"
    if isinstance(record, ShowdownRecord):
        parts = [f"{who(s.seat)} shows {' '.join(s.cards)} ({s.category})" for s in record.shown]
        parts += [f"{who(seat)} mucks" for seat in record.mucked]
        return "; ".join(parts) or "no showdown"
    if (action := record.action) is None:
        return f"{record.street}: {' '.join(record.board)}"
    all_in = " and is all in" if action.all_in else ""
    if action.kind is Kind.RAISE and actions:
        own = (a for a in actions if (a.street, a.seat) == (action.street, action.seat))
        total = sum(a.chips for a in own if a.kind not in DEAD_POSTS)
        return f"{who(action.seat)} raises to {total}{all_in}"
    return f"{who(action.seat)} {describe_action(action.kind, str(action.chips))}{all_in}"
