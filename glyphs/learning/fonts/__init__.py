"""Learns one typeface from lines whose text is known."""
