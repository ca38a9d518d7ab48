"""Survivors to evidence: encoder, parser, tree-transformers and H-GAT."""
