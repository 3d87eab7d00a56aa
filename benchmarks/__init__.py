"""Measurements. benchmarks/README.md has the results and says how to read them."""
