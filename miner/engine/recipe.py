"""From a job's options to the recipe of its layers."""

import json
import logging
from pathlib import Path

import pyarrow.parquet as pq

from miner import rerank, tagging, triplets
from miner.atomic import atomic_path
from miner.bayes.network import load_network
from miner.bayes.odds import logit
from miner.cache import cache_dir, file_digest, remove_unused, text_digest
from miner.engine.job import Job
from miner.errors import InputError, UsageError
from miner.model_folder import NETWORK_FILES, RERANKER_FILES, SHIPPED_MODEL, model_digest
from miner.reference.compile import Reference
from miner.reference.organisms import Organism, find_organism
from miner.store.manifest import TABLES_FOLDER, Recipe
from miner.store.writer import Writer
from miner.triplets.lexicon import load_lexicon

log = logging.getLogger(__name__)

_DICTIONARIES = "dictionaries"


def check_organism(writer: Writer, organism: Organism) -> None:
    recipe = writer.manifest.recipe
    if writer.manifest.shards and recipe.taxon != organism.taxon:
        held = find_organism(str(recipe.taxon)).name
        raise UsageError(
            f"{writer.root} holds results for {held}, not {organism.name}; give another --store"
        )


def choose_recipe(job: Job, taxon: int, reference: Reference, writer: Writer) -> Recipe:
    """Also puts the recipe's tables into the store."""
    model, lexicon = job.model or SHIPPED_MODEL, load_lexicon(job.words)
    network = model_digest(model, NETWORK_FILES)
    reranker = model_digest(model, RERANKER_FILES) if job.rerank else None
    if job.gate is None:
        gate: float | None = load_network(model).gate
    elif "gate" in job.kept:  # It was given at the prior of its day, so keep the ratio.
        gate = writer.manifest.recipe.gate
    else:
        gate = logit(job.gate) - logit(job.prior) if job.gate else None

    kept = writer.manifest.recipe if writer.manifest.shards else None
    if kept and not _takes_new_genes(job, reference, kept):
        genes, genes_digest, genes_release = kept.genes, kept.genes_digest, kept.genes_release
    else:
        genes = writer.adopt(reference.genes, f"genes-{file_digest(reference.genes)[:16]}")
        genes_digest, genes_release = reference.genes_digest, reference.genes_release

    mentions = _version(tagging.VERSION, taxon, genes, job.names and _names_digest(job.names))
    dictionary = f"{TABLES_FOLDER}/dictionary-{mentions}.parquet"
    if not (writer.root / dictionary).exists():
        built = _build_dictionary(mentions, writer.root / genes, job.names)
        writer.adopt(built, Path(dictionary).stem)
    scored = _version(mentions, triplets.VERSION, lexicon, network)
    versions = {
        "mentions": mentions,
        "triplets": scored,
        "evidence": _version(scored, gate, reranker and [rerank.VERSION, reranker]),
    }
    return Recipe(
        genes=genes,
        dictionary=dictionary,
        versions=versions,
        taxon=taxon,
        genes_digest=genes_digest,
        genes_release=genes_release,
        lexicon=lexicon,
        network=network,
        reranker=reranker,
        gate=gate,
    )


def _takes_new_genes(job: Job, reference: Reference, kept: Recipe) -> bool:
    """A new BioGRID release alone never changes the names."""
    is_other = reference.genes_digest not in (None, kept.genes_digest)
    return is_other and (job.renews_genes or kept.genes_digest is None)


def _build_dictionary(version: str, genes: Path, names: Path | None) -> Path:
    path = cache_dir() / _DICTIONARIES / f"{version}.parquet"
    if not path.exists():
        from miner.tagging.dictionary import build_dictionary
        from miner.tagging.user_names import read_names

        log.info("Building the dictionary; later runs reuse it")
        remove_unused(_DICTIONARIES)
        table = pq.ParquetFile(genes).read()
        dictionary = build_dictionary(table, *(read_names(names, table) if names else ()))
        with atomic_path(path) as draft:
            pq.write_table(dictionary, draft)
    return path


def _names_digest(names: Path) -> str:
    if not names.is_file():
        raise InputError(names, "no such file")
    return file_digest(names)


def _version(*inputs: object) -> str:
    return text_digest(json.dumps(inputs, sort_keys=True))[:16]
