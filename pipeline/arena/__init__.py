"""Strategies play one another at fixed-limit on duplicate deals, under the one rules engine."""
