"""Labelled corpora, and the training and evaluation of each shipped model."""
