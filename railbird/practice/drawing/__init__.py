"""Draws a scene in a theme."""
