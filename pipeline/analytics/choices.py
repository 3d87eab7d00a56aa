"""Which of a few known words a person means."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from glyphs.errors import RailbirdError
from pipeline.poker.rules import Limit

_SUGGESTED = 3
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


def suggestions(typed: str, names: Iterable[str]) -> list[str]:
    """Names that begin with the text, hold it, or resemble it, whatever their case and spaces."""
    wanted, known = _squeezed(typed), {name: _squeezed(name) for name in sorted(names)}
    holding = [name for name, plain in known.items() if wanted and wanted in plain]
    holding.sort(key=lambda name: (not known[name].startswith(wanted), len(name)))
    near = get_close_matches(wanted, set(known.values()), cutoff=0.75)
    resembling = [name for plain in near for name in known if known[name] == plain]
    return list(dict.fromkeys(holding + resembling))[:_SUGGESTED]


def is_fixed_limit(betting: str | None) -> bool | None:
    """The models keep fixed-limit apart from all other betting."""
    if betting is None:
        return None
    return choice(betting, Limit, "kind of betting") == Limit.FIXED_LIMIT


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name.casefold())


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.lower()).replace("3", "three").replace("4", "four")
