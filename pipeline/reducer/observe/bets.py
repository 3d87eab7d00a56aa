"""Some clients show what a player last put in, and not all that they have bet on the street."""

from glyphs.values.amounts import Amount
from glyphs.values.field import Role, Value
from pipeline.reducer.observe.timeline import Timeline


def with_whole_bets(timeline: Timeline) -> Timeline:
    """Of steady readings. Two equal payments in a row look like one, and so fit no play."""
    screens = [dict(observation.screen) for observation in timeline.observations]
    for field in (field for field in timeline.fields if field.role is Role.BET):
        whole: Value = ""
        last: Value = ""
        for run in timeline.runs(field):
            if run.value is None:
                continue
            if run.value != last:
                whole, last = _added(whole, run.value), run.value
            for at in run.observations:
                screens[at][field] = whole
    return timeline.with_screens(screens)


def _added(whole: Value, shown: Value) -> Value:
    if whole == "" or not isinstance(shown, Amount):
        return shown
    if not isinstance(whole, Amount) or whole.step or shown.step:
        return None
    return Amount(whole.value + shown.value)
