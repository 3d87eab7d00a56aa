"""The mathematics of Hold'em on NumPy arrays: ranks, ranges, equity, strength and income rates.

Nothing here knows of the store. A card is a number from 0 to 51; see `cards`.
"""
