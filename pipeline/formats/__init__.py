"""Hands as text."""
