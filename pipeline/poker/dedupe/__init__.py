"""Tells when two records are one hand, and merges them."""
