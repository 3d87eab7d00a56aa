"""Trains the networks of `glyphs/discover` on generated tables. See docs/internals/discovery.md."""
