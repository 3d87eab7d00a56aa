"""The rules of Texas Hold'em and the hand record. Imports nothing else of Railbird."""
