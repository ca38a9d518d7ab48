"""Entrez, NLM's bulk files and users' files, read into documents."""
