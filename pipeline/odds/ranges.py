"""The 1,326 holdings, their 169 classes, and ranges: a relative weight for each holding."""

import re
from collections.abc import Iterable

import numpy as np

from glyphs.errors import RailbirdError
from pipeline.odds.cards import NAMES, Cards, card_of, parse_cards, plain, quoted, require_hole
from pipeline.odds.evaluator import CardSets, Floats, Integers, subsets
from pipeline.poker.cards import RANKS, SUITS

HOLDINGS: Integers = subsets(len(NAMES), 2)[:, ::-1].copy()
"""The two cards of each holding, the higher first."""
HOLDING_SETS = CardSets.of(HOLDINGS)

_PLACE = np.full((len(NAMES), len(NAMES)), -1)
_PLACE[*HOLDINGS.T] = _PLACE[*HOLDINGS.T[::-1]] = np.arange(len(HOLDINGS))
_HIGH, _LOW = HOLDINGS.T // len(SUITS)
_SUITED = np.equal(*HOLDINGS.T % len(SUITS))
_ACE = len(RANKS) - 1

CLASSES = tuple(
    RANKS[max(row, column)] + RANKS[min(row, column)] + "s" * (row > column) + "o" * (row < column)
    for row in range(_ACE, -1, -1)
    for column in range(_ACE, -1, -1)
)
"""The usual chart, row by row: AA, AKs, AQs and so on, with suited hands above the pairs."""
CLASS_OF: Integers = len(RANKS) * (_ACE - np.where(_SUITED, _HIGH, _LOW)) + (
    _ACE - np.where(_SUITED, _LOW, _HIGH)
)
"""For each holding, its place in `CLASSES`."""

_VALUE = f"[{RANKS.lower()}]"
_CLASS = f"({_VALUE})({_VALUE})([so]?)"
_RUN = re.compile(rf"{_CLASS}(?:(\+)|-{_CLASS})?")
_TWO_CARDS = re.compile(rf"\W*({_VALUE}[{SUITS}])\W*({_VALUE}[{SUITS}])[^\w:+]*")
_WEIGHT = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(%?)")
_EVERYTHING = ("random", "any")
_LONGEST_RANGE = 50_000  # characters: room for a weight on every holding


def holding_index(hole: Cards) -> int:
    """The place in `HOLDINGS` of two different cards, in either order."""
    require_hole(hole)
    return int(_PLACE[hole[0], hole[1]])


def holding_name(holding: int) -> str:
    """Such as `AsKd`."""
    return "".join(NAMES[card] for card in HOLDINGS[holding])


def without(weights: Floats, cards: Cards) -> Floats:
    """The range, less the holdings that use any of these cards."""
    return weights * HOLDING_SETS.avoid(CardSets.of(cards))


def as_range(given: str | Iterable[str] | Iterable[float]) -> Floats:
    """A range from its text, its cards or terms, or weights that are checked first."""
    if isinstance(given, str):
        return parse_range(given)
    items = given if isinstance(given, np.ndarray) else np.array(list(given))
    if items.dtype.kind == "U":
        return parse_range(" ".join(items.flat))
    weights = items.astype(np.float64)
    if weights.shape != (len(HOLDINGS),) or not np.isfinite(weights).all() or weights.min() < 0:
        raise RailbirdError("a range has 1,326 finite weights, none of them negative")
    return weights


def parse_range(text: str) -> Floats:
    """Weights from terms such as `QQ+,AKs,A5s-A2s,KQ:0.5,AsKd` or `random`; a later term wins."""
    if len(text) > _LONGEST_RANGE:
        raise RailbirdError(f"a range is at most {_LONGEST_RANGE:,} characters long")
    if cards := _TWO_CARDS.fullmatch(_spelling(text)):
        text = "".join(card.capitalize() for card in cards.groups())
    weights = np.zeros(len(HOLDINGS))
    terms = re.sub(r" ?([-–:]) ?", r"\1", " ".join(text.split()))
    for term in re.findall(r"[^ ,;]+", terms):
        hands, colon, weight = term.partition(":")
        weights[_holdings(hands)] = _weight(weight, term) if colon else 1
    if not weights.any():
        raise RailbirdError(f"the range {quoted(text)} has no hands in it")
    return weights


def _spelling(text: str) -> str:
    return plain(text).replace("10", "t")


def _weight(text: str, term: str) -> float:
    if number := _WEIGHT.fullmatch(text):
        weight = float(number[1]) / (100 if number[2] else 1)
        if weight <= 1:
            return weight
    raise RailbirdError(f"the weight in {quoted(term)} must be from 0 to 1, or from 0% to 100%")


def _holdings(term: str) -> Integers:
    spelled = _spelling(term)
    if spelled in _EVERYTHING:
        return np.arange(len(HOLDINGS))
    if run := _RUN.fullmatch(spelled):
        return _run(run, term)
    if spelled.isalnum() and (card_of(spelled[:2]) is not None or card_of(spelled[2:]) is not None):
        return np.array([holding_index(parse_cards(term))])
    raise RailbirdError(
        f"{quoted(term)} is not a hand or a range; write AsKd, QQ+, AKs, AJo+, A5s-A2s or random"
    )


def _run(run: re.Match[str], term: str) -> Integers:
    """One class, the classes from it upwards, or those between two."""
    low, high = sorted(RANKS.index(value.upper()) for value in run.group(1, 2))
    suits = run[3]
    if low == high and suits:
        raise RailbirdError(f"{quoted(term)}: a pair is neither suited nor offsuit")
    if run[5]:
        end_low, end_high = sorted(RANKS.index(value.upper()) for value in run.group(5, 6))
    elif run[4]:
        end_low, end_high = (_ACE, _ACE) if low == high else (high - 1, high)
    else:
        end_low, end_high = low, high
    if end_high - end_low == high - low:
        chosen = high - low == _HIGH - _LOW
    elif end_high == high and high not in (low, end_low):
        chosen = high == _HIGH
    else:
        raise RailbirdError(
            f"the ends of {quoted(term)} must share their high card (A5s-A2s) or gap (T9s-65s)"
        )
    if run[5] and run[7] != suits:
        raise RailbirdError(f"the ends of {quoted(term)} must be suited or offsuit alike")
    chosen &= (min(low, end_low) <= _LOW) & (max(low, end_low) >= _LOW)
    return np.flatnonzero(chosen & {"s": _SUITED, "o": ~_SUITED, "": True}[suits])
