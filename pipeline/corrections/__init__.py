"""A person's corrections of a hand's readings."""
