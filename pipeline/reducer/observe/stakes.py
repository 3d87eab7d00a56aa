"""What a table says of its own game: the blinds, the limit and the currency."""

import re
from typing import NamedTuple

from glyphs.values.amounts import parse_amount
from glyphs.values.currencies import CURRENCIES
from glyphs.values.field import CURRENCY, STAKES
from pipeline.poker.money import to_units
from pipeline.poker.records import CHIPS, PLAY_MONEY
from pipeline.poker.rules import Limit
from pipeline.reducer.config import TableConfig
from pipeline.reducer.observe.amounts import AmountDecoder
from pipeline.reducer.observe.screen import text_of
from pipeline.reducer.observe.timeline import Timeline

_FIGURES = r"[0-9](?:[0-9.,'’]|\s(?=[0-9]{3}\b))*(?:[KkM]\b)?"
_BLINDS = re.compile(rf"({_FIGURES})[^0-9/]{{0,5}}/[^0-9/]{{0,5}}({_FIGURES})")
_ANTE = re.compile(rf"\bante\W{{0,4}}({_FIGURES})", re.IGNORECASE)
_LIMITS = {
    Limit.POT_LIMIT_PREFLOP: r"pot.?limit.?pre",
    Limit.NO_LIMIT: r"no.?limit|\bnlh?e?\b",
    Limit.POT_LIMIT: r"pot.?limit|\bplh?e?\b",
    Limit.FIXED_LIMIT: r"limit|\bflh?e?\b",
}
_OTHER_GAMES = {
    "short-deck hold'em": r"short.?deck|six.?plus|\b6\+",
    "Omaha": r"omaha|омаха|\b[np]lo(?![a-z])|\bbig.?o\b|courchevel|\bfusion\b",
    "stud": r"\bstud\b|\brazz\b",
    "draw poker": r"\bdraw\b|badugi",
    "Pineapple": r"pineapple",
    "mixed games": r"\bh\.?o\.?r\.?s\.?e\b|\b(?:8|eight).game",
}


class Blinds(NamedTuple):
    small: int | None
    big: int


class TableStakes(NamedTuple):
    """Of one hand."""

    config: TableConfig
    decoder: AmountDecoder
    levels: tuple[Blinds, ...]
    """What the stakes may mean, if they were read."""
    ante: int | None = None


def read_stakes(timeline: Timeline, config: TableConfig) -> TableStakes:
    rules, text = config.rules, text_of(timeline.latest(STAKES)) or ""
    limits = (limit for limit, words in _LIMITS.items() if re.search(words, text, re.IGNORECASE))
    limit = next(limits, rules.limit)
    currency = _currency(text_of(timeline.latest(CURRENCY)), text, rules.currency)
    levels: tuple[Blinds, ...] = ()
    found = _BLINDS.search(text)
    amounts = [parse_amount(part.rstrip(".,")) for part in found.groups()] if found else [None]
    low, *rest = (amount and to_units(amount.value, rules.decimals) for amount in amounts)
    if low and (high := rest[0]) and low <= high:
        # Fixed-limit stakes may name the two bets rather than the two blinds.
        levels = (Blinds(low, high), Blinds(None, low))[: 1 + (limit is Limit.FIXED_LIMIT)]
    big = levels[0].big if len(levels) == 1 else None
    decoder = AmountDecoder(rules.decimals, big, config.display.blind_decimals)
    amount = (found := _ANTE.search(text)) and parse_amount(found[1].rstrip(".,"))
    ante = to_units(amount.value, rules.decimals) if amount else None
    return TableStakes(config.playing(limit=limit, currency=currency), decoder, levels, ante)


def other_game(timeline: Timeline, title: str | None) -> str | None:
    """The game that the stakes or the window's title name, if it is not Texas hold'em."""
    text = f"{timeline.latest(STAKES) or ''} {title or ''}"
    games = [game for game, words in _OTHER_GAMES.items() if re.search(words, text, re.IGNORECASE)]
    if re.search(r"hold.?em|\b[npf]lhe?\b", text, re.IGNORECASE):  # the rest is the table's name
        games = [game for game in games if "hold'em" in game]
    return next(iter(games), None)


def _currency(sign: str | None, stakes: str, usual: str) -> str:
    signs = (known for known in sorted(CURRENCIES, key=len, reverse=True) if known in stakes)
    if sign := sign or next(signs, sign):
        return CURRENCIES.get(sign, sign)
    if re.search("play money", stakes, re.IGNORECASE):
        return PLAY_MONEY
    return usual if sign is None or usual == PLAY_MONEY else CHIPS
