"""A table's saved state as release 0.1 wrote it, with fields and values as text."""

from typing import Any

from glyphs.values.field import parse_field, parse_value
from pipeline.reducer.observe.screen import Screen


def upgrade_state(state: dict[str, Any]) -> None:
    """Rewrites a `ReducerState` that was decoded without its type."""
    state["fields"] = _screen(state.pop("screen"))
    for hand in filter(None, (state["current"], state["waiting"])):
        hand["fields"] = _screen(hand.pop("before"))
        boundary = hand["boundary"]
        boundary["marked"] = {m: parse_field(f).seat for m, f in boundary.pop("markers").items()}
        boundary["changes"] = {parse_field(f): at for f, at in boundary.pop("unsteady").items()}
        if live := hand["commentary"]:
            live["decoder"] = live.pop("scale")


def _screen(texts: dict[str, str | None]) -> Screen:
    fields = {parse_field(field): text for field, text in texts.items()}
    return {field: parse_value(field, text) for field, text in fields.items()}
