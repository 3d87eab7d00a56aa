"""Which of a few known words a person means."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from glyphs.errors import RailbirdError
from pipeline.poker.rules import Limit

_NICKNAMES = {
    "button": "btn",
    "cutoff": "co",
    "hijack": "hj",
    "lojack": "lj",
    "limit": "fixed_limit",
}


def choice(typed: str, options: Iterable[str], what: str) -> str:
    """`3bet`, `3-bet` and `Three bet` all name `three_bet`."""
    known = {_plain(option): str(option) for option in options}
    if (word := _plain(_NICKNAMES.get(typed.lower(), typed))) in known:
        return known[word]
    near = get_close_matches(word, known) if len(known) > 12 else known
    hint = ", ".join(known[option] for option in near or known)
    raise RailbirdError(f"unknown {what} {typed!r}: try {hint}")


def is_fixed_limit(betting: str | None) -> bool | None:
    """The models keep fixed-limit apart from all other betting."""
    if betting is None:
        return None
    return choice(betting, Limit, "kind of betting") == Limit.FIXED_LIMIT


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.lower()).replace("3", "three").replace("4", "four")
