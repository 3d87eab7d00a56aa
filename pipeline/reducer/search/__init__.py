"""Finds the legal sequences of actions that fit the screen."""
