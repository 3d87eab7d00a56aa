"""The Poker Hand History format: TOML, one hand (.phh) or many (.phhs)."""
