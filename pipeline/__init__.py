"""The stages between a screen and the store, each a plain function with its I/O kept apart."""
