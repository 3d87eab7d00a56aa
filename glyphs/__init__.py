"""Pixels to readings: profiles, locating tables, text and pictures."""
