"""Who was dealt in, with what, and what they posted."""
