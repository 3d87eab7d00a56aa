"""What the writing in a field means: an amount, a number, a label, or a name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from glyphs.values.amounts import currency_sign, parse_amount
from glyphs.values.field import Role
from glyphs.values.lookalikes import folded

Kind = Literal["text", "amount", "number", "currency", "word", "card", "mark", "picture", "opacity"]
Label = Literal[
    "fold", "check", "call", "bet", "raise", "all_in",
    "winner", "post", "sitting_out", "cash_out", "other",
]  # fmt: skip
Words = dict[Literal[Label, "empty"], list[str]]
"""A profile's `[words]`: what its client writes for each label, and on an empty seat."""

_IN_ENGLISH: Words = {
    "fold": ["fold", "folds", "folded"],
    "check": ["check", "checks", "checked"],
    "call": ["call", "calls", "called"],
    "bet": ["bet", "bets"],
    "raise": ["raise", "raises", "raised", "raise to", "raises to", "re-raise"],
    "all_in": ["all in"],
    "winner": ["winner", "win", "wins", "won"],
    "post": [
        "post", "posts", "post SB", "post BB", "post SB & BB", "post ante", "post blind", "SB",
        "BB", "small blind", "big blind", "blind", "ante", "straddle",
    ],
    "sitting_out": ["sitting out", "sit out", "sits out", "away"],
    "cash_out": ["cash out", "cashed out", "cashes out"],
    "other": [
        "muck", "mucks", "show", "shows", "don't show", "time", "time bank", "disconnected",
        "reserved", "waiting",
    ],
    "empty": [
        "empty", "seat", "empty seat", "open seat", "seat open", "take seat", "sit here",
    ],
}  # fmt: skip

_REMEMBERED_TEXTS = 4096

# A lone letter is no caption: it may be a misread digit.
_CAPTION = re.compile(r"[^\W\d_]{2,}(?:\.?\s+|[-'’](?=[^\W\d_])|(?=[$€£¥#]))")
_UP_TO_COLON = re.compile(r"^\D+[:：]\s*")
_NUMBER = re.compile(r"(?:[^\w\s.,-] ?|N[or]\.?)?([0-9]+|[0-9]{1,3}(?:[,. ][0-9]{3})+)")
_TRAILING_AMOUNT = re.compile(r"(?:\s+[$€£¥]?|[$€£¥])\s?[0-9][0-9.,' ]*(?:[KkM$€£]|BB)?$")


class Vocabulary:
    def __init__(self, words: Words, signs: Sequence[str], decimals: int | None) -> None:
        self.signs, self._is_whole = signs, decimals == 0
        self._labels: dict[str, str] = {
            _key(word): label
            for table in (_IN_ENGLISH, words)
            for label, spellings in table.items()
            for word in spellings
        }
        self.value = lru_cache(_REMEMBERED_TEXTS)(self._value)

    def label(self, text: str) -> str | None:
        """What a known word stands for, with or without an amount after it."""
        return self._labels.get(_key(_TRAILING_AMOUNT.sub("", text)))

    def sense(self, text: str, kind: Kind) -> str | None:
        """Equal for two spellings that would give any field the same value."""
        return self.label(text) or self.value(text, kind, None)

    def _value(self, text: str, kind: Kind, role: Role | None) -> str | None:
        """The field's value. For a word that is not known, that is None."""
        if kind == "number":
            found = _NUMBER.fullmatch(without_caption(text))
            return re.sub("[^0-9]", "", found[1]) if found else None
        label = self.label(text)
        if label == "empty":
            return ""
        if kind == "text":
            return text
        if kind == "word":
            return label
        if role is Role.STACK and label:
            return "0" if label == "all_in" else None
        if (amount := parse_amount(text)) is None and role is not Role.STACK:
            amount = parse_amount(text := without_caption(text))
        sign = currency_sign(text)
        if amount is None or (self.signs and sign not in self.signs and not amount.in_blinds):
            return None
        if self._is_whole and amount.step is None and amount.value.as_tuple().exponent:
            return None
        return sign if kind == "currency" else str(amount)


def without_caption(text: str) -> str:
    """`€0.18` for `Pot: €0.18`, in any language."""
    rest = _UP_TO_COLON.sub("", text)
    while not parse_amount(rest) and (caption := _CAPTION.match(rest)):
        rest = rest[caption.end() :]
    return rest


def _key(word: str) -> str:
    """Alike for spellings that differ in case, accents, spaces or `I` against `l`."""
    letters = folded(word).replace("i", "l")
    return "".join(filter(str.isalnum, letters)) or word


ENGLISH = Vocabulary({}, (), None)
