"""Learns glyph sheets from what the recogniser read, and reads with them: docs/reading.md."""
