"""Exact money: whole numbers of small units inside, decimals in records."""

from decimal import Decimal
from functools import lru_cache

DECIMALS = 4
UNITS = 10_000
"""In a dollar, a euro or a chip. Histories and the store count in these."""
CENT = UNITS // 100
MOST = 10**12 * UNITS
"""Above any real stack, and low enough to be summed in 64 bits."""


def to_units(value: Decimal | str, decimals: int) -> int | None:
    """The amount in units of 10**-decimals, or None if it is no whole number of them."""
    scaled = Decimal(value).scaleb(decimals)
    return int(scaled) if scaled == scaled.to_integral_value() else None


def to_decimal(count: int, decimals: int) -> Decimal:
    return amount(count * 10 ** (DECIMALS - decimals))


def units(value: Decimal) -> int:
    """For the amounts of a record, which are always whole units."""
    return int(value * UNITS)


def known_units(value: Decimal | None) -> int | None:
    return None if value is None else int(value * UNITS)


@lru_cache(maxsize=2**13)
def amount(count: int) -> Decimal:
    """One spelling for each amount: `2`, `0.50`, `0.125`."""
    places = next(places for places in (0, 2, 3, 4) if count % 10 ** (DECIMALS - places) == 0)
    return Decimal(count // 10 ** (DECIMALS - places)).scaleb(-places)


def known_amount(count: int | None) -> Decimal | None:
    return None if count is None else amount(count)
