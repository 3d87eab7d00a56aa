"""The practice table: hand records played out as a poker client would show them.

It is there to test the reader, and so takes nothing from `glyphs` but the error class.
"""
