"""Feeds the learning of glyphs from the stages, and keeps what is learned."""
