"""Survivors to evidence: encoder, parser, tree-transformers and H-GAT."""

# Raise this with any change to what the same weights compute: stores then redo their evidence.
VERSION = 1
