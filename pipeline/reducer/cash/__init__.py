"""What a cash table adds: more kinds of post, players who come and go, and the rake."""
