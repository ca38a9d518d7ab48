"""Measurements, run from the repository's root. docs/speed.md has their commands and results."""
