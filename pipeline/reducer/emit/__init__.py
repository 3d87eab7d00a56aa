"""What the reducer publishes."""
