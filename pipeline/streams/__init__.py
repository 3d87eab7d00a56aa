"""What travels through Redis, and how it gets there exactly once."""
