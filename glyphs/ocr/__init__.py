"""Reads unknown text and cards."""
