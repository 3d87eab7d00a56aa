"""Pictures, and the ink and lines of writing in them."""
