"""Shows hands to the reducer, spoils the readings, and looks for false verification."""
