"""The process that supervises the others."""
