"""PokerStars text, and its dialects from other rooms and converters."""
