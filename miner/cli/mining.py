"""The commands that write to a store."""

import json
import logging
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from miner.cli.job_file import apply_job_file
from miner.cli.options import (
    DEFAULT_STORE,
    DeviceOption,
    EncoderOption,
    JsonOption,
    ModelOption,
    StoreOption,
    parse_date,
)
from miner.cli.querying import novel
from miner.cli.summary import print_summary
from miner.engine.job import Job, canonical_source
from miner.engine.settings import make_job
from miner.errors import MinerError
from miner.store.manifest import DEFAULT_PRIOR

log = logging.getLogger(__name__)

NCBI_NOTICE = (
    "PubMed data is courtesy of the U.S. National Library of Medicine, which does not endorse this "
    "product. Abstracts may be under their publishers' copyright. Read NCBI's Disclaimer and "
    "Copyright notice: https://www.ncbi.nlm.nih.gov/About/disclaimer.html"
)
_SAMPLE = Path(__file__).parents[1] / "sample"
_DONE_IN_PART = 3
_CAUSES_SHOWN = 3

_Day = Annotated[
    date | None,
    Option(parser=parse_date, metavar="YYYY-MM-DD", help="For pubmed: the day a record was added."),
]
_Prior = Annotated[
    float | None,
    Option(help=f"The share of candidate pairs expected to be true; at first {DEFAULT_PRIOR}."),
]
_Defaults = Annotated[
    bool, Option("--defaults", help="Drop the store's own names, words, model, prior and gate.")
]
_RERANK = Option("--rerank/--no-rerank", help="Whether the neural model scores the survivors.")
_Gate = Annotated[
    float | None,
    Option(
        help="The least network probability that survives. The default keeps 95% of true pairs."
    ),
]
_Biogrid = Annotated[str | None, Option(help="A BioGRID release: a path or URL.")]
_Genes = Annotated[str | None, Option(help="NCBI's gene_info: a path or URL.")]
_Orthologs = Annotated[str | None, Option(help="NCBI's gene_orthologs: a path or URL.")]
_AllowSubset = Annotated[
    bool, Option("--allow-biogrid-subset", help="Accept a file that is only a part of BioGRID.")
]
_Names = Annotated[Path | None, Option(metavar="FILE", help="Protein names to add or block.")]
_Words = Annotated[Path | None, Option(metavar="FILE", help="Interaction words to add.")]
_Workers = Annotated[
    int | None,
    Option(min=0, help="Ray actors; one for each core by default. 0 runs in this process."),
]
_RayAddress = Annotated[str | None, Option(help="Run on this Ray cluster.")]
_Config = Annotated[
    Path | None,
    Option(
        metavar="FILE", callback=apply_job_file, is_eager=True, help="A TOML job file. Flags win."
    ),
]


def run(
    source: Annotated[
        list[str] | None, Option(help="pubmed, baseline, updates, or a file or folder. Repeatable.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    query: Annotated[str | None, Option(help="For pubmed: a PubMed query.")] = None,
    since: _Day = None,
    until: _Day = None,
    prior: _Prior = None,
    gate: _Gate = None,
    rerank: Annotated[bool, _RERANK] = True,
    biogrid: _Biogrid = None,
    genes: _Genes = None,
    orthologs: _Orthologs = None,
    allow_biogrid_subset: _AllowSubset = False,
    organism: Annotated[
        str | None, Option(help="A taxon id or common name; at first human.")
    ] = None,
    names: _Names = None,
    words: _Words = None,
    model: ModelOption = None,
    encoder: EncoderOption = None,
    workers: _Workers = None,
    ray_address: _RayAddress = None,
    device: DeviceOption = "auto",
    entrez_url: Annotated[str | None, Option(help="A mirror of the E-utilities.")] = None,
    bulk_url: Annotated[str | None, Option(help="A mirror of NLM's bulk files.")] = None,
    config: _Config = None,
    defaults: _Defaults = False,
    as_json: JsonOption = False,
) -> None:
    """Mine a source into a store.

    Without dates, `--source pubmed` takes all that is new or revised since the query's last
    complete scan. NCBI_API_KEY and NCBI_EMAIL come from the environment.
    """
    source = list(map(canonical_source, source or ()))
    _execute(make_job("run", _job_options(locals()), defaults), as_json)


def refresh(
    store: StoreOption = DEFAULT_STORE,
    prior: _Prior = None,
    gate: _Gate = None,
    rerank: Annotated[bool | None, _RERANK] = None,
    biogrid: _Biogrid = None,
    genes: _Genes = None,
    orthologs: _Orthologs = None,
    allow_biogrid_subset: _AllowSubset = False,
    names: _Names = None,
    words: _Words = None,
    model: ModelOption = None,
    encoder: EncoderOption = None,
    workers: _Workers = None,
    ray_address: _RayAddress = None,
    device: DeviceOption = "auto",
    defaults: _Defaults = False,
    as_json: JsonOption = False,
) -> None:
    """Apply a new BioGRID, dictionary, model or gate to stored text.

    Only what it outdates is redone. Options that are not given stay as the store has them.
    """
    changes = _job_options(locals() | {"allow_biogrid_subset": allow_biogrid_subset or None})
    _execute(make_job("refresh", changes, defaults), as_json)


def demo(
    store: StoreOption = Path("miner-demo-store"),
    workers: _Workers = None,
    encoder: EncoderOption = None,
) -> None:
    """Mine a small synthetic sample, and print its novel pairs."""
    log.info("The sample's papers and its BioGRID file are synthetic: no row below is a finding.")
    job = Job(
        store,
        "demo",
        source=(str(_SAMPLE / "papers.jsonl"),),
        biogrid=str(_SAMPLE / "synthetic-biogrid.tab3.txt"),
        genes=str(_SAMPLE / "synthetic.gene_info"),
        workers=workers,
        encoder=encoder,
    )
    _execute(job, as_json=False)
    typer.echo("\nNovel pairs in the synthetic sample:\n")
    novel(store=store)
    typer.echo(
        "\nTry next:\n"
        f"  miner novel --store {store} --status all\n"
        f'  miner sql --store {store} "SELECT word, kind, probability FROM evidence"\n'
        "  miner run --source pubmed    # yesterday's real papers, against the current BioGRID"
    )


def _job_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that were given. Each is a field of `Job`."""
    others = ("config", "defaults", "as_json")
    return {k: value for k, value in arguments.items() if k not in others and value is not None}


def _execute(job: Job, as_json: bool) -> None:
    from miner.engine.run import run_job

    record = run_job(job)
    if as_json:
        typer.echo(json.dumps(asdict(record), indent=2))
    elif record.outcome != "failed":
        print_summary(record)
    if record.outcome == "failed":
        raise MinerError("; ".join(record.left[:_CAUSES_SHOWN]))
    if record.outcome == "partial":
        log.warning("done in part: %s", "; ".join(record.left[:_CAUSES_SHOWN]))
        raise typer.Exit(_DONE_IN_PART)
