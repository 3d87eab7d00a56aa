"""The ways in which clients write amounts."""

from decimal import ROUND_DOWN, Decimal
from enum import StrEnum

from railbird.practice.scene import Stakes

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹"}
_TENTH = Decimal("0.1")
_SHORTENED_FROM = 10_000


class Notation(StrEnum):
    PLAIN = "plain"
    """$1,420.50"""
    EUROPEAN = "european"
    """1.420,50 €"""
    SHORT = "short"
    """$12.5K"""
    BLINDS = "blinds"
    """37.5 BB"""

    def chips(self, amount: Decimal, stakes: Stakes) -> str:
        """A stack, a bet or a pot."""
        if self is Notation.BLINDS:
            return _rounded(amount / stakes.big_blind) + " BB"
        if self is Notation.SHORT and amount >= _SHORTENED_FROM:
            unit, letter = (10**6, "M") if amount >= 10**6 else (10**3, "K")
            return _SIGNS.get(stakes.currency, "") + _rounded(amount / unit) + letter
        return self.money(amount, stakes)

    def money(self, amount: Decimal, stakes: Stakes) -> str:
        """In full, as a stakes line has it."""
        sign, figures = _SIGNS.get(stakes.currency, ""), f"{amount:,.2f}".removesuffix(".00")
        if self is Notation.EUROPEAN:
            return f"{figures.translate(str.maketrans(',.', '.,'))} {sign}".rstrip()
        return sign + figures


def _rounded(amount: Decimal) -> str:
    return f"{amount.quantize(_TENTH, ROUND_DOWN):,}".removesuffix(".0")
