"""From a screen, a video or images to one stream of frames per table."""
