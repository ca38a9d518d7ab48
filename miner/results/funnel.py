"""How much is left after each stage."""

import duckdb

FUNNEL = {
    "documents": "documents",
    "mentions": "mentions",
    "triplets": "triplets",
    "survivors": "evidence",
    "pairs": "interactions",
    "novel": "novel",
}


def count_funnel(connection: duckdb.DuckDBPyConnection) -> dict[str, int]:
    counts = ", ".join(f"(SELECT count(*) FROM {view})" for view in FUNNEL.values())
    return dict(zip(FUNNEL, connection.sql(f"SELECT {counts}").fetchall()[0], strict=True))
