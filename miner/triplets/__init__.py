"""Mentions to triplets (two proteins and an interaction word) and their features."""
