"""Reads known fonts and sprites."""
