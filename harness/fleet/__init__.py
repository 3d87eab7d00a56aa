"""A hub, workers and agents on real servers, and the faults that befall them."""
