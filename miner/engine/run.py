"""One run: bring the store's layers up to the job's recipe, then mine what is new."""

import logging
import time
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

import duckdb

from miner.engine.assembly import Assembly
from miner.engine.intake import Intake
from miner.engine.job import Job
from miner.engine.preflight import check_sources
from miner.engine.recipe import check_organism, choose_recipe
from miner.engine.references import find_reference
from miner.engine.stopwatch import Stopwatch
from miner.errors import InputError, ServiceError, is_interrupt
from miner.reference.compile import Reference
from miner.reference.organisms import find_organism
from miner.results.funnel import FUNNEL, count_funnel
from miner.store.layers import Layers
from miner.store.manifest import MINED_LAYERS, Recipe, Run
from miner.store.sweep import sweep
from miner.store.views import connect
from miner.store.writer import Writer, open_writer

log = logging.getLogger(__name__)


def run_job(job: Job) -> Run:
    """Return the run's record, whose `outcome` is done, partial or failed."""
    started, seconds = time.perf_counter(), Stopwatch()
    organism = find_organism(job.organism)
    check_sources(job)
    with open_writer(job.store, demo=job.command == "demo") as writer:
        check_organism(writer, organism)
        run = Run(len(writer.manifest.runs) + 1, job.command, _now(), job.settings())
        writer.manifest.runs.append(run)
        try:
            with seconds.stage("reference"):
                reference = find_reference(job, organism, writer)
                recipe = choose_recipe(job, organism.taxon, reference, writer)
            assembly = Assembly(job, Layers(writer.root, recipe), writer, run, seconds)
            with closing(assembly):
                _apply(job, recipe, reference, assembly)
                _mine(job, assembly)
            with seconds.stage("commit"):
                _count(assembly)
        except BaseException as error:
            _record_failure(writer, run, error)
            raise
        seconds["total"] = time.perf_counter() - started
        run.seconds = {stage: round(spent, 2) for stage, spent in seconds.items()}
        run.ended = _now()
        writer.commit()
        sweep(writer.root, writer.manifest)
    return run


def _apply(job: Job, recipe: Recipe, reference: Reference, assembly: Assembly) -> None:
    """Readers keep the old recipe's rows until every shard has the new one's."""
    manifest, run = assembly.writer.manifest, assembly.run
    run.versions = {
        "miner": version("ppi-miner"),
        "biogrid": reference.biogrid_release,
        "genes": recipe.genes_release,
        "network": recipe.network,
        "reranker": recipe.reranker,
    }
    _remake_layers(recipe, assembly)
    if reference.genes_digest not in (None, recipe.genes_digest):
        run.notes.append("There is a newer gene_info than the store's; `miner refresh` applies it.")
    if recipe.genes_digest is None:
        run.notes.append("Without --genes, only BioGRID's names are known, and many are missed.")
    for stale in reference.stale:
        assembly.fail(ServiceError(stale))
    run.versions["reference_rows_skipped"] = reference.skipped

    known = assembly.writer.adopt(reference.known_pairs, f"known-{reference.known_digest[:16]}")
    origins = {"biogrid": reference.biogrid_origin, "genes": reference.genes_origin}
    manifest.tables["known_pairs"], manifest.biogrid_release = known, reference.biogrid_release
    manifest.settings = run.settings | origins | {"orthologs": reference.orthologs_origin}
    manifest.prior, manifest.recipe = job.prior, recipe
    assembly.commit()


def _remake_layers(recipe: Recipe, assembly: Assembly) -> None:
    manifest = assembly.writer.manifest
    assembly.layers.start()
    outdated = [n for n in MINED_LAYERS if manifest.recipe.versions[n] != recipe.versions[n]]
    if outdated and manifest.shards:
        assembly.run.notes.append(f"The settings outdated all stored {', '.join(outdated)}.")
        log.info("Redoing the %s of %d shards", ", ".join(outdated), len(manifest.shards))
        assembly.touched += manifest.shards
        assembly.commit()
    assembly.remake(assembly.layers.incomplete(manifest.shards))


def _mine(job: Job, assembly: Assembly) -> None:
    intake = Intake(job, assembly)
    for source in dict.fromkeys(job.source):
        intake.take(source)
    if "pubmed" in job.source:
        intake.apply_deletions()
    assembly.settle()

    run, failures = assembly.run, assembly.failures
    run.counts["files_already_mined"] = intake.already_mined
    all_bad = all(isinstance(failure, InputError) for failure in failures)
    if not failures:
        run.outcome = "done"
    elif all_bad and not (assembly.units_done or intake.already_mined or "pubmed" in job.source):
        run.outcome = "failed"
    else:
        run.outcome = "partial"


def _count(assembly: Assembly) -> None:
    writer, funnel = assembly.writer, dict.fromkeys(FUNNEL, 0)
    if assembly.touched:
        writer.update_currency()
        with connect(writer.root, replace(writer.manifest, shards=assembly.touched)) as connection:
            funnel = count_funnel(connection)
    counts = assembly.run.counts
    counts["superseded"] = max(0, counts.setdefault("records", 0) - funnel["documents"])
    counts |= funnel


def _record_failure(writer: Writer, run: Run, error: BaseException) -> None:
    """Keep the whole units that are done. If even that fails, the last commit stands."""
    interrupted = is_interrupt(error)
    run.outcome, run.ended = "interrupted" if interrupted else "failed", _now()
    run.left += [] if interrupted else [str(error)]
    with suppress(OSError, duckdb.Error):
        writer.commit()


def _now() -> str:
    return datetime.now(UTC).replace(tzinfo=None).isoformat(" ", "seconds")
