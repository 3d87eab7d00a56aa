"""Measurements. docs/figures.md has the results and says how to read them."""
