"""Three-card draw poker, and Jensen's Bayesian network for who holds the better hand."""
