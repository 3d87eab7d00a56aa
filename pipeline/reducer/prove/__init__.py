"""Decides whether a hand is verified."""
