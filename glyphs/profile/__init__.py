"""The format that describes one poker client."""
