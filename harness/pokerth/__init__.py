"""Plays the real PokerTH unattended on a virtual screen, and reads the truth from its own log."""
