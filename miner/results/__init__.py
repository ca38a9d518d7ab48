"""Questions that users ask of a store."""
