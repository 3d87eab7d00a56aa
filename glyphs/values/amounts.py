"""Amounts as clients write them, in any convention, and as field events carry them."""

import re
from decimal import Decimal
from typing import NamedTuple, Self

_SIGN = r"(?:[A-Z]{0,2}\$|[€£¥₹₽₩₮₺₴]|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
_WRITTEN = re.compile(
    rf"(?P<before>{_SIGN})? ?(?P<figures>[0-9](?:[0-9.,' ]*[0-9])?) ?"
    rf"(?:(?P<blinds>BB|bb)|(?P<scale>[KkM])? ?(?P<after>{_SIGN})?)"
)
_GROUPED = re.compile(
    r"0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
# Most amounts are written so, and need none of the slower rules.
_PLAIN = re.compile(r"([$€£]?)(0|[1-9][0-9]{0,2}(?:,[0-9]{3}){0,4})")
_UNITS = re.compile(r"(.+?)(?:[.,] ?([0-9]{1,2}))?")
_MILLIONS = re.compile(r"(.+?)(?:[.,] ?([0-9]{1,3}))?")
_SPACE_AFTER_MARK = re.compile("(?<=[.,']) ")
_NO_DIGIT = re.compile("[^0-9]")
_SCALES = {None: 1, "k": 1000, "K": 1000, "M": 1_000_000}
_LONGEST = 40
_BLINDS = " BB"


class Amount(NamedTuple):
    """As a field's value: `1420.50`, `12500~100` or `37.5~0.1 BB`."""

    value: Decimal
    step: Decimal | None = None
    """For a rounded amount, what its last digit is worth."""
    in_blinds: bool = False

    def __str__(self) -> str:
        step = "" if self.step is None else f"~{self.step:f}"
        return f"{self.value:f}{step}{_BLINDS * self.in_blinds}"

    @classmethod
    def of(cls, value: str) -> Self:
        figures, _, step = value.removesuffix(_BLINDS).partition("~")
        return cls(Decimal(figures), Decimal(step) if step else None, value.endswith(_BLINDS))


def parse_amount(text: str) -> Amount | None:
    """None unless the whole text is one amount.

    Money has at most two decimals, so three digits after a mark are thousands. A point that is
    taken for a comma therefore changes nothing.
    """
    if plain := _PLAIN.fullmatch(text):
        return Amount(Decimal(plain[2].replace(",", "")))
    if not (found := _match(text)):
        return None
    parts = (_MILLIONS if found["scale"] == "M" else _UNITS).fullmatch(found["figures"])
    assert parts is not None
    whole, fraction = _SPACE_AFTER_MARK.sub("", parts[1]), parts[2] or ""
    if not _GROUPED.fullmatch(whole):
        return None
    step = Decimal(_SCALES[found["scale"]]).scaleb(-len(fraction))
    value = int(_NO_DIGIT.sub("", whole) + fraction) * step
    if found["scale"] or found["blinds"]:
        return Amount(value.normalize(), step.normalize(), bool(found["blinds"]))
    return Amount(value)


def currency_sign(text: str) -> str | None:
    """The sign beside an amount: empty if it has none, and None if the text is no amount."""
    if plain := _PLAIN.fullmatch(text):
        return plain[1]
    found = _match(text)
    return (found["before"] or found["after"] or "") if found else None


def _match(text: str) -> re.Match[str] | None:
    text = " ".join(text.replace("’", "'").split())
    found = _WRITTEN.fullmatch(text) if len(text) <= _LONGEST else None
    return None if not found or (found["before"] and found["after"]) else found
