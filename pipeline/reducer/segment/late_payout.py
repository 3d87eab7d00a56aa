"""Some clients pay the pot only in the picture that deals the next hand."""

from glyphs.values.amounts import Amount
from glyphs.values.field import SEATS, Field, Role, Value
from pipeline.messages import FieldBatch, FieldEvent, Sight
from pipeline.reducer.observe.names import is_same_player
from pipeline.reducer.observe.screen import MIDDLE, Screen
from pipeline.reducer.observe.timeline import Timeline

_UNKNOWN = Role.BOARD, Role.CARD, Role.OWN_CARDS, Role.LABEL, Role.BET


def late_payout(following: Timeline) -> FieldBatch | None:
    """What the hand before would have shown, had it been paid before the `following` one began."""
    first, before = following.observations[0], following.before
    if first.sight is not Sight.VISIBLE or not before:
        return None
    values: dict[Field, Value] = {f: None for f in before if f.role in _UNKNOWN or f in MIDDLE}
    for seat in following.seats:
        fields = SEATS[seat]
        names = before.get(fields.name), first.screen.get(fields.name)
        if all(names) and not is_same_player(*names):
            return None
        is_steady = following.run_at(fields.stack, 0).steady
        values[fields.stack] = _chips(first.screen, seat) if is_steady else None
    events = (FieldEvent(str(field), value and str(value)) for field, value in values.items())
    return FieldBatch(*first.moment, tuple(events))


def _chips(screen: Screen, seat: int) -> Amount | None:
    stack, bet = screen.get(SEATS[seat].stack), screen.get(SEATS[seat].bet)
    if not isinstance(stack, Amount) or bet is None:
        return None
    if not isinstance(bet, Amount):
        return stack
    return None if stack.step or bet.step else Amount(stack.value + bet.value)
