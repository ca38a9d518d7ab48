"""Parquet layers, atomic commits and the DuckDB views over them."""
