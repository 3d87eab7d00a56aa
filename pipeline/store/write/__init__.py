"""Puts hands into the store."""
