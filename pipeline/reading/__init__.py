"""Frames to field events."""
