"""The signs of money, and the ISO codes that records name it by."""

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹", "RUB": "₽", "KRW": "₩"}
CURRENCIES = {symbol: code for code, symbol in SYMBOLS.items()} | {
    "Rs.": "INR",
    "R$": "BRL",
    "C$": "CAD",
    "A$": "AUD",
    "￥": "CNY",
}
SIGNS = (*CURRENCIES, "₮", "₺", "₴", "USD", "EUR", "GBP", "CHF", "kr.", "kr", "zł", "Kč")
"""All that a screen may show beside an amount. One with no code stands for itself in a record."""
