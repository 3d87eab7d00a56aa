"""A tournament's buy-in, in the ways that histories write it."""

import re

_PRICE = re.compile(
    r"(?<![\w.,+])(?>(?:[$€£¥₩]\d+(?:,\d{3})*(?:\.\d+)?\+?)+)(?![\w+]| ?(?:GTD|Guar|Added))", re.I
)
_NAMES_ANOTHER_PRICE = re.compile(r"\b(?:to|sat|satellite|step|qualifier|free\w*)\b", re.I)


def buy_in_from_name(name: str) -> str | None:
    """GGPoker gives only the event's name, which may hold a code, a prize pool or no price."""
    if name == "Freeroll":
        return name
    prices: list[str] = _PRICE.findall(name)
    return prices[0] if len(prices) == 1 and not _NAMES_ANOTHER_PRICE.search(name) else None
