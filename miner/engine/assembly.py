"""Feeds shards to the workers, a bounded number at a time, and commits them in input order."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from miner.engine.job import Job
from miner.engine.stopwatch import Stopwatch
from miner.errors import InputError, MinerError
from miner.sources.batch import Chunk
from miner.store.layers import Layers
from miner.store.manifest import Run, Shard
from miner.store.writer import Writer

if TYPE_CHECKING:
    from miner.engine.pool import Pool
    from miner.engine.worker import Outcome

log = logging.getLogger(__name__)

MOST_PROBLEMS = 100
_PROGRESS_SECONDS = 5.0
# A commit costs more as a store grows, so they are spaced to take a small share of a run.
_COMMIT_SECONDS = 5.0
_WORK_FOR_EACH_COMMIT = 20


@dataclass
class Unit:
    """Input that enters the store whole or not at all: a file, or some records from Entrez."""

    origin: str
    keys: tuple[str, ...] = ()  # By which it is remembered as mined.
    nlm_rank: int | None = None
    from_entrez: bool = False
    outcomes: list["Outcome"] = field(default_factory=list)
    error: InputError | None = None


class Assembly:
    def __init__(
        self, job: Job, layers: Layers, writer: Writer, run: Run, seconds: Stopwatch
    ) -> None:
        self.layers, self.writer = layers, writer
        self.run, self.seconds = run, seconds
        self._job = job
        self.failures: list[MinerError] = []
        self.touched: list[Shard] = []  # The shards that this run mined, or mined again.
        self.units_done = 0
        self._pool: Pool | None = None
        # A task's future, or None to mark the end of the unit.
        self._pending: deque[tuple[Unit, Future[Outcome] | None]] = deque()
        self._shard_ids = {shard.id for shard in writer.manifest.shards}
        self._shards_from = Counter(shard.origin for shard in writer.manifest.shards)
        self._next_progress = time.monotonic() + _PROGRESS_SECONDS
        self._next_commit = time.monotonic() + _COMMIT_SECONDS
        self._progress: Counter[str] = Counter()

    def add(self, unit: Unit, chunks: Iterable[Chunk]) -> None:
        """Mine new input. It may still be under way on return."""
        # A file that is changed and then changed back is a third version, not the first again.
        turn = self._shards_from[unit.origin]
        salt = f"{unit.keys[0]} {turn}" if unit.keys else f"run {self.run.run}"
        try:
            for index, chunk in enumerate(self.seconds.timed("read", chunks)):
                self._submit(unit, chunk, f"{salt} {index}")
                if unit.error:
                    break
        except InputError as error:
            unit.error = error
        self._pending.append((unit, None))
        self._collect(self._pool.capacity if self._pool else 0)

    def remake(self, shards: list[Shard]) -> None:
        """Make the layers that stored shards lack."""
        unit = Unit("stored text")
        for shard in shards:
            self._submit(unit, shard.id)
        self.settle()
        for outcome in unit.outcomes:
            self._account(outcome)

    def settle(self) -> None:
        """Wait for all that is under way."""
        self._collect(0)

    def fail(self, error: MinerError) -> None:
        self.failures.append(error)
        self.run.left.append(str(error))

    def count_skipped(self, skipped: Counter[str], problems: list[str]) -> None:
        self.run.skipped = dict(Counter(self.run.skipped) + skipped)
        self.run.problems += problems[: MOST_PROBLEMS - len(self.run.problems)]

    def commit(self) -> None:
        started = time.monotonic()
        with self.seconds.stage("commit"):
            self.writer.commit()
        pause = max(_COMMIT_SECONDS, _WORK_FOR_EACH_COMMIT * (time.monotonic() - started))
        self._next_commit = time.monotonic() + pause

    def close(self) -> None:
        if self._pool:
            with self.seconds.stage("start and stop"):
                self._pool.close()

    def _submit(self, unit: Unit, subject: Chunk | int, salt: str = "") -> None:
        with self.seconds.stage("start and stop"):
            # Imported here, so that a run with nothing to mine loads no stage.
            from miner.engine.pool import start_pool
            from miner.engine.worker import Task

            self._pool = self._pool or start_pool(self._job, self.layers)
        self._pending.append((unit, self._pool.submit(Task(subject, salt))))
        self._collect(self._pool.capacity)

    def _collect(self, most_under_way: int) -> None:
        while self._pending:
            unit, future = self._pending[0]
            under_way = sum(entry is not None for _, entry in self._pending)
            if future and not future.done() and under_way <= most_under_way:
                return
            self._pending.popleft()
            if future:
                self._receive(unit, future.result())
            else:
                self._finish(unit)

    def _receive(self, unit: Unit, outcome: "Outcome") -> None:
        unit.outcomes.append(outcome)
        unit.error = unit.error or outcome.error
        self.seconds.add(outcome.seconds)
        self._progress.update(shards=1, records=outcome.records)
        if time.monotonic() > self._next_progress:
            self._next_progress = time.monotonic() + _PROGRESS_SECONDS
            done = "{records:,} records in {shards:,} shards".format_map(self._progress)
            log.info("%s so far, now from %s", done, unit.origin)

    def _finish(self, unit: Unit) -> None:
        if unit.error:
            self.fail(unit.error)
            return
        shards = self._new_shards(unit)
        # In this order, an interrupt between the lines can only make a later run look again.
        manifest = self.writer.manifest
        manifest.shards += shards
        if unit.keys and unit.origin in self._shards_from:
            manifest.inputs = {k: v for k, v in manifest.inputs.items() if v != unit.origin}
        manifest.inputs |= dict.fromkeys(unit.keys, unit.origin)
        if unit.keys:
            manifest.deletions_validator = None  # A file may hold papers that NLM deleted long ago.
        self.touched += shards
        self.units_done += 1
        if time.monotonic() > self._next_commit:
            self.commit()

    def _new_shards(self, unit: Unit) -> list[Shard]:
        """Account for a unit's outcomes, except those of shards that the store already has."""
        shards = []
        for outcome in unit.outcomes:
            if (shard := outcome.shard) in self._shard_ids:
                continue
            self._account(outcome)
            if shard is not None:
                self._shard_ids.add(shard)
                shards.append(
                    Shard(shard, unit.origin, self.run.run, unit.nlm_rank, unit.from_entrez)
                )
        return shards

    def _account(self, outcome: "Outcome") -> None:
        self.count_skipped(outcome.skipped, outcome.problems)
        self.run.counts["records"] = self.run.counts.get("records", 0) + outcome.records
        if outcome.hardware:
            self.run.versions["hardware"] = outcome.hardware
