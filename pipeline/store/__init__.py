"""The database of hands."""
