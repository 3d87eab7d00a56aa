"""Frames to field events: `frame_reader` makes them, and only `name_stabiliser` alters any."""
