"""Exact money: whole numbers of a table's smallest unit inside, decimals in records."""

from decimal import Decimal


def to_units(amount: Decimal | str, decimals: int) -> int | None:
    """The amount in units of 10**-decimals, or None if it is no whole number of them."""
    scaled = Decimal(amount).scaleb(decimals)
    return int(scaled) if scaled == scaled.to_integral_value() else None


def to_decimal(units: int, decimals: int) -> Decimal:
    return Decimal(units).scaleb(-decimals)
