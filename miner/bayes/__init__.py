"""Triplets to log-likelihood ratios."""
