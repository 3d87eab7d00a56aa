"""The labelled screenshots of commercial clients, and how a snapshot compares with its label."""

import json
from collections import Counter
from decimal import Decimal

import msgspec
import pytest

from harness.samples import SHARED

SCREENS = SHARED.with_name("screens")
CLIENTS = ("pokerstars", "pokerstars-2017", "partypoker-2016")
KINDS = ("amounts", "names", "cards", "marks")

needs_screens = pytest.mark.skipif(not SCREENS.is_dir(), reason=f"{SCREENS} is absent")


def labelled(client):
    """Each image, with its label."""
    for path in sorted((SCREENS / client).glob("*.json")):
        yield path.with_suffix(".png"), json.loads(path.read_text("utf-8"))


def facts(table):
    """All that a table shows, by kind and place. `I` and `l` count as one letter."""
    found = {
        ("amounts", "pot"): Decimal(table["pot"] or 0),
        ("cards", "board"): table["board"],
        ("marks", "button"): table["button"],
        ("marks", "hand_id"): table["hand_id"],
    }
    for seat in table["seats"]:
        at = seat["seat"]
        found["names", at] = (seat["name"] or "").replace("I", "l")
        found["amounts", at, "stack"] = Decimal(seat["stack"] or 0)
        found["amounts", at, "bet"] = Decimal(seat["bet"] or 0)
        found["cards", at] = sorted(seat["cards"] or ())
        found["marks", at] = seat["in_hand"]
    return {key: value for key, value in found.items() if value}


def compare(label, snapshot):
    """Counts of (kind, "right" or "unread" or "wrong"). No snapshot reads nothing."""
    want, got = facts(label), facts(msgspec.to_builtins(snapshot)) if snapshot else {}
    return Counter(
        (key[0], "unread" if key not in got else "right" if got[key] == want.get(key) else "wrong")
        for key in want | got
    )
