"""Poker clients in random designs, with known truth. They share nothing with training."""
