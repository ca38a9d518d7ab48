"""Mentions to triplets (two proteins and an interaction word) and their features."""

# Raise this with any change to which triplets a text gives: stores then redo the layer.
VERSION = 1
