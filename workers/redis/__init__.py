"""The Redis server and its users."""
