"""Find protein-protein interactions that PubMed reports and BioGRID lacks."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from miner.store.manifest import load_manifest

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def connect(
    store: str | PathLike[str] = "miner-store",
    *,
    prior: float | None = None,
    min_probability: float | None = None,
) -> "DuckDBPyConnection":
    """Return a DuckDB connection with the views of a store, as its last commit left it.

    `prior` defaults to the one last given to a run on the store, and `min_probability` to 0.5.
    """
    # Imported here, so that the rest of the package, the reranker above all, needs no DuckDB.
    from miner.store import views

    return views.connect(Path(store), load_manifest(Path(store)), prior, min_probability)
