"""Hand histories in and out, and hands as text."""
