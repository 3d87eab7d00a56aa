"""Works out a client's profile from what the general reader sees: docs/internals/inference.md."""
