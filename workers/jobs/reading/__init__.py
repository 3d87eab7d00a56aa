"""The two ways in which an OCR job reads a table."""
