"""The commands that read a store."""

import json
import logging
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from miner.cli.options import DEFAULT_STORE, FormatOption, JsonOption, StoreOption, parse_date
from miner.cli.output import print_rows, print_table, printable
from miner.errors import UsageError
from miner.store.manifest import DEFAULT_MIN_PROBABILITY, Manifest, load_manifest

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

log = logging.getLogger(__name__)

_ROWS_ON_A_TERMINAL = 50
_RUNS_SHOWN = 10

_Prior = Annotated[float | None, Option(help="By default, that of the store's last run.")]
_MinProbability = Annotated[float, Option(help="The least probability of a pair that counts.")]


def novel(
    store: StoreOption = DEFAULT_STORE,
    since: Annotated[
        str | None,
        Option(help="Pairs first seen on or after a day (YYYY-MM-DD) or a run (its number)."),
    ] = None,
    gene: Annotated[
        list[str] | None, Option(help="A symbol, synonym or Entrez id. Repeatable.")
    ] = None,
    status: Annotated[
        list[str] | None,
        Option(
            help="novel (default), genetic_only, known_ortholog, known_new_paper, curated or all."
        ),
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, help=f"At most this many. A terminal gets {_ROWS_ON_A_TERMINAL}.")
    ] = None,
    prior: _Prior = None,
    min_probability: _MinProbability = DEFAULT_MIN_PROBABILITY,
    form: FormatOption = "table",
) -> None:
    """List the pairs that BioGRID lacks, the likeliest first, each with its best sentence."""
    from miner.results.pairs import find_genes, ranked_pairs

    manifest, connection = _open(store, prior, min_probability)
    genes = [found for name in _split(gene) for found in find_genes(connection, manifest, name)]
    start = None if since is None else int(since) if since.isdecimal() else parse_date(since)
    if isinstance(start, int) and not 1 <= start <= len(manifest.runs):
        raise UsageError(f"--since {since}: the store's runs are 1 to {len(manifest.runs)}")
    pairs = ranked_pairs(connection, _split(status) or ["novel"], genes, start)
    if form == "table":
        _print_pairs(pairs, limit, with_status=bool(status))
    else:
        print_rows(pairs.limit(limit) if limit else pairs, form)
    log.info("At %s", _in_force(manifest, prior, min_probability))


def sql(
    query: Annotated[str, Argument(help="DuckDB SQL.")],
    store: StoreOption = DEFAULT_STORE,
    prior: _Prior = None,
    min_probability: _MinProbability = DEFAULT_MIN_PROBABILITY,
    form: FormatOption = "table",
) -> None:
    """Query the views: documents, mentions, triplets, evidence, interactions, novel and runs."""
    if not query.strip("; \t\n"):
        raise UsageError("the query is empty")
    manifest, connection = _open(store, prior, min_probability)
    if (rows := connection.sql(query)) is not None:
        print_rows(rows, form)
    log.info("At %s", _in_force(manifest, prior, min_probability))


def status(
    store: StoreOption = DEFAULT_STORE,
    prior: _Prior = None,
    min_probability: _MinProbability = DEFAULT_MIN_PROBABILITY,
    as_json: JsonOption = False,
) -> None:
    """Say what a store holds, from which data and models, and how its runs ended."""
    from miner.results.status import describe_store

    facts, runs = describe_store(store, prior, min_probability)
    if as_json:
        typer.echo(json.dumps(facts | {"runs": list(map(asdict, runs))}, indent=2))
        return
    for name, value in facts.items():
        shown = f"{value:,}" if isinstance(value, int) else "none" if value is None else str(value)
        typer.echo(f"{name.replace('_', ' '):<17}{printable(shown)}")
    typer.echo()
    print_table(
        ["run", "command", "started (UTC)", "outcome", "documents", "left"],
        [
            [
                *(str(run.run), run.command, run.started, run.outcome),
                f"{run.counts['documents']:,}" if "documents" in run.counts else "",
                "; ".join(run.left),
            ]
            for run in runs[-_RUNS_SHOWN:]
        ],
    )


def _print_pairs(pairs: "DuckDBPyRelation", limit: int | None, with_status: bool) -> None:
    columns = ["symbol_a", "symbol_b", "probability", "papers", "status", "pmid", "sentence"]
    if not with_status:
        columns.remove("status")
    rows = pairs.select(*columns).fetchall()
    shown = rows[: limit or (_ROWS_ON_A_TERMINAL if sys.stdout.isatty() else None)]
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in shown]
    print_table(columns, cells)
    if len(shown) < len(rows):
        log.info(f"These are the first {len(shown):,} of {len(rows):,} pairs; --limit shows more")


def _split(values: list[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",")]


def _open(
    store: Path, prior: float | None, min_probability: float
) -> tuple[Manifest, "DuckDBPyConnection"]:
    from miner.store.views import connect

    manifest = load_manifest(store)
    return manifest, connect(store, manifest, prior, min_probability)


def _in_force(manifest: Manifest, prior: float | None, min_probability: float) -> str:
    return (
        f"prior {prior or manifest.prior:g}, probability at least {min_probability:g}, "
        f"BioGRID {manifest.biogrid_release}"
    )
