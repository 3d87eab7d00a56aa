"""Learns glyph sheets from what the recogniser read: see docs/internals/learning.md."""
