"""Where tables lie on a screen, and how large. `glyphs.locate` is the way in."""
