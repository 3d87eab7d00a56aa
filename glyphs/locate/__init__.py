"""Where tables lie on a screen, and how large. `glyphs.locate.tables` is the way in."""
