"""The general reader: text, cards and the dealer button on a table that no profile describes."""
