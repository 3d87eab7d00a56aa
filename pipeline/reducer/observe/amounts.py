"""From an amount on the screen to units. A rounded amount is a range."""

from decimal import Decimal
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from glyphs.values.amounts import Amount
from glyphs.values.field import Value
from pipeline.poker.money import to_decimal


class Count(NamedTuple):
    shown: int
    least: int
    most: int

    @property
    def exact(self) -> int | None:
        return self.least if self.least == self.most else None


class AmountDecoder(NamedTuple):
    decimals: int
    big_blind: int | None = None
    """In units. Without it, an amount in big blinds is unknown."""
    blind_decimals: int = 0

    def read(self, value: Value) -> Count | None:
        return _count(self, value) if isinstance(value, Amount) else None

    def exact(self, value: Value) -> int | None:
        count = self.read(value)
        return count and count.exact

    def money(self, count: int) -> Decimal:
        return to_decimal(count, self.decimals)


@lru_cache(maxsize=4096)
def _count(decoder: AmountDecoder, amount: Amount) -> Count | None:
    step, unit = amount.step, 10**decoder.decimals
    if step is None:
        whole = int(amount.value * unit)
        return Count(whole, whole, whole) if whole == amount.value * unit else None
    if amount.in_blinds:
        if decoder.big_blind is None:
            return None
        step, unit = min(step, Decimal(1).scaleb(-decoder.blind_decimals)), decoder.big_blind
    # Some clients round to the nearest, and some down.
    least = max(0, ceil((amount.value - step / 2) * unit))
    most = ceil((amount.value + step) * unit) - 1
    shown = min(max(least, round(amount.value * unit)), most)
    return Count(shown, least, most) if least <= most else None
