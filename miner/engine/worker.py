"""The work on one shard: make whichever of its layers are missing. It knows nothing of Ray."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from miner.bayes.gate import Survivors, pass_gate
from miner.bayes.network import Network, load_network
from miner.engine.heap import keep_freed_memory
from miner.engine.job import Device
from miner.engine.stopwatch import Stopwatch
from miner.errors import InputError, MinerError
from miner.model_folder import NETWORK_FILES, RERANKER_FILES, SHIPPED_MODEL, model_digest
from miner.sources.batch import Chunk
from miner.store.layers import Layers
from miner.store.manifest import NO_SHARD
from miner.tagging.tagger import Tagger
from miner.triplets.extraction import extract_triplets
from miner.triplets.passages import find_passages

if TYPE_CHECKING:
    from miner.rerank.reranker import Reranker


@dataclass(frozen=True)
class Task:
    """New input, with a text that tells it from equal input elsewhere; or a stored shard's id."""

    subject: Chunk | int
    salt: str = ""


@dataclass
class Outcome:
    shard: int | None = None  # None if the input held no records.
    records: int = 0
    error: InputError | None = None
    survivors: Survivors | None = None  # Set while they await the reranker.
    hardware: str | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    seconds: Stopwatch = field(default_factory=Stopwatch)


class Worker:
    def __init__(
        self, layers: Layers, model: Path | None, encoder: str | None, device: Device
    ) -> None:
        self._layers, self._recipe = layers, layers.recipe
        self._model, self._encoder, self._device = model or SHIPPED_MODEL, encoder, device

    def mine(self, task: Task) -> Outcome:
        keep_freed_memory()
        outcome = Outcome()
        if not self._layers.path("documents", NO_SHARD).exists():
            raise MinerError(f"a worker cannot see {self._layers.root}; all nodes must share it")
        if isinstance(task.subject, int):
            shard = task.subject
            with outcome.seconds.stage("read"):
                documents = self._layers.read("documents", shard)
        else:
            try:
                with outcome.seconds.stage("read"):
                    batch = task.subject.read()
            except InputError as error:
                return Outcome(error=error)
            documents, outcome.problems = batch.documents, batch.problems
            outcome.skipped.update(batch.skipped)
            if not len(documents):
                return outcome
            with outcome.seconds.stage("write"):
                shard = _shard_id(task.salt, documents)
                self._layers.write("documents", shard, documents)
        outcome.shard, outcome.records = shard, len(documents)
        self._make_layers(shard, documents, outcome)
        return outcome

    def rerank(self, outcome: Outcome) -> Outcome:
        assert outcome.shard is not None
        assert outcome.survivors is not None
        with outcome.seconds.stage("load models"):
            reranker = self._reranker
        with outcome.seconds.stage("rerank"):
            evidence = reranker.rerank(outcome.survivors)
        self._write("evidence", outcome.shard, evidence, outcome)
        outcome.survivors, outcome.hardware = None, reranker.hardware
        return outcome

    def _make_layers(self, shard: int, documents: pa.Table, outcome: Outcome) -> None:
        layers, recipe, stage = self._layers, self._recipe, outcome.seconds.stage
        if layers.path("mentions", shard).exists():
            mentions, unread = layers.read("mentions", shard), layers.skipped("mentions", shard)
        else:
            with stage("load models"):
                tagger = self._tagger
            with stage("tag"):
                mentions, unread = tagger.tag(documents)
            self._write("mentions", shard, mentions, outcome, unread)

        with stage("triplets"):
            passages, capped = find_passages(documents, mentions, recipe.lexicon)
        outcome.skipped.update(unread + capped)
        if layers.path("triplets", shard).exists():
            triplets = layers.read("triplets", shard)
        else:
            with stage("triplets"):
                triplets = extract_triplets(documents, passages, recipe.lexicon)
            with stage("network"):
                triplets = triplets.append_column("bn_llr", [self._network.score(triplets)])
            self._write("triplets", shard, triplets, outcome)

        if not layers.path("evidence", shard).exists():
            with stage("network"):
                survivors = Survivors(pass_gate(triplets, recipe.gate), mentions, passages)
            if recipe.reranker and len(survivors.evidence):
                outcome.survivors = survivors
            else:
                self._write("evidence", shard, survivors.evidence, outcome)

    def _write(
        self,
        layer: str,
        shard: int,
        table: pa.Table,
        outcome: Outcome,
        skipped: Counter[str] | None = None,
    ) -> None:
        with outcome.seconds.stage("write"):
            self._layers.write(layer, shard, table, skipped)

    @cached_property
    def _tagger(self) -> Tagger:
        dictionary, genes = (
            pq.ParquetFile(self._layers.root / file).read(use_threads=False)
            for file in (self._recipe.dictionary, self._recipe.genes)
        )
        return Tagger(dictionary, genes, self._recipe.taxon)

    @cached_property
    def _network(self) -> Network:
        self._check_model(NETWORK_FILES, self._recipe.network)
        return load_network(self._model)

    @cached_property
    def _reranker(self) -> "Reranker":
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        import torch

        from miner.rerank.device import choose_device
        from miner.rerank.reranker import Reranker

        self._check_model(RERANKER_FILES, self._recipe.reranker)
        # Workers are the parallelism. One thread each also makes scores repeat exactly.
        torch.set_num_threads(1)
        return Reranker(self._model, self._encoder, choose_device(self._device))

    def _check_model(self, files: tuple[str, ...], expected: str | None) -> None:
        if model_digest(self._model, files) != expected:
            raise MinerError(
                f"{self._model}: a worker's model is not the one that the run began with"
            )


def _shard_id(salt: str, documents: pa.Table) -> int:
    """From the content, so that the layers that a killed run left are reused only if they fit."""
    digest = hashlib.sha256(os.fsencode(salt))
    for batch in documents.to_batches():
        digest.update(batch.serialize())
    return int.from_bytes(digest.digest()[:8]) >> 1
