"""Each kind of source, turned into the units that the store still lacks."""

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import cast

import pyarrow as pa

from miner.cache import file_digest
from miner.engine.assembly import Assembly, Unit
from miner.engine.job import BULK_SOURCES, Job
from miner.errors import InputError, ServiceError
from miner.sources import bulk, entrez, files
from miner.sources.batch import Batch, Chunk
from miner.sources.checkpoint import Checkpoint
from miner.sources.pmid_list import PmidList
from miner.sources.records import Record, gather
from miner.sources.scan import Scan, today
from miner.sources.search import checked_query
from miner.store.holdings import Holdings
from miner.store.sweep import DOWNLOADS_FOLDER
from miner.store.writer import is_own

log = logging.getLogger(__name__)

_ENTREZ_SHARD_RECORDS = 2_000  # Like a file's shard, and a few seconds of fetching.
_FAILED_DOWNLOADS_WHEN_DOWN = 3  # In a row. Trying each of a thousand more would take hours.


class Intake:
    def __init__(self, job: Job, assembly: Assembly) -> None:
        self._job, self._assembly = job, assembly
        self._manifest, self._seconds = assembly.writer.manifest, assembly.seconds
        self._bulk = bulk.Bulk(job.bulk_url or bulk.DEFAULT_URL)
        self._taken = set(self._manifest.inputs)
        self.already_mined = 0

    def take(self, source: str) -> None:
        """Mine a source. What fails is recorded as left, and stops nothing else."""
        try:
            if source == "pubmed":
                self._scan()
            elif source in BULK_SOURCES:
                self._download(cast(bulk.Kind, source))
            else:
                for path in files.expand(Path(source)):
                    if not self._belongs_to_store(path, Path(source)):
                        self._file(path, str(path.absolute()))
        except (InputError, ServiceError) as error:
            self._assembly.fail(error)

    def apply_deletions(self) -> None:
        """Searches do not report deletions, so ask NLM's bulk site for them."""
        if not self._job.may_use_bulk_site:
            note = "Deletions were not checked, since --entrez-url was given without --bulk-url."
            self._assembly.run.notes.append(note)
            return
        try:
            with self._seconds.stage("fetch"):
                news = self._bulk.deleted(self._manifest.deletions_validator)
        except ServiceError as error:
            self._assembly.fail(ServiceError(f"deletions were not checked: {error}"))
            return
        if news:
            listed, validator = news
            if pmids := self._holdings().among(listed).tolist():
                deletions = (Record(pmid, revised=today(), deleted=True) for pmid in pmids)
                origin = "NLM's list of deletions"
                self._assembly.add(Unit(origin), [gather(deletions, origin)])
                self._assembly.settle()
            self._manifest.deletions_validator = validator

    def _belongs_to_store(self, path: Path, source: Path) -> bool:
        """A source folder may hold the store, as `--source .` does."""
        root, place = self._assembly.writer.root, path.resolve()
        return source.is_dir() and place.is_relative_to(root) and is_own(place.relative_to(root))

    def _file(self, path: Path, origin: str, *other_keys: str) -> None:
        try:
            rank = bulk.nlm_rank(path.name)
            with self._seconds.stage("read"):
                key = f"{_digest(path)} {rank or ''}".strip()
            if key in self._taken:
                if key in self._manifest.inputs:
                    self.already_mined += 1
                    self._manifest.inputs |= dict.fromkeys(other_keys, origin)
                return
            self._taken.add(key)
            unit, pieces = Unit(origin, (key, *other_keys), rank), files.cut(path)
            with self._seconds.stage("read"):
                first = next(pieces, None)
            whole = chain([first] if first else [], pieces)
            if isinstance(first, PmidList):
                self._listed(unit, cast(Iterable[PmidList], whole))
            else:
                self._assembly.add(unit, cast(Iterable[Chunk], whole))
        except (InputError, ServiceError) as error:
            self._assembly.fail(error)

    def _listed(self, unit: Unit, lists: Iterable[PmidList]) -> None:
        if not self._job.may_use_entrez:
            raise InputError(unit.origin, "with --bulk-url, a list of PMIDs needs --entrez-url too")
        run = self._assembly.run
        missing = run.skipped.get(entrez.NOT_RETURNED)
        for listed in list(lists):  # A cut-off file fails before anything is fetched.
            self._assembly.count_skipped(listed.skipped, listed.problems)
            self._fetched(self._entrez.fetch(listed.pmids), unit.origin)
        # A list is not done with while PubMed lacks some of its papers: they may yet appear.
        is_whole = run.skipped.get(entrez.NOT_RETURNED) == missing
        self._assembly.add(unit if is_whole else Unit(unit.origin), [])

    def _download(self, kind: bulk.Kind) -> None:
        with self._seconds.stage("fetch"):
            names = self._bulk.names(kind)
        if kind == "baseline" and not names:
            raise ServiceError(f"{self._bulk.base_url} lists no baseline files")
        wanted = [name for name in names if _bulk_key(name) not in self._taken]
        self.already_mined += len(names) - len(wanted)
        log.info("%s: %d of %d files to mine", kind, len(wanted), len(names))
        if kind == "updates" and names:
            self._note_new_baseline(names[-1])
        failures = 0
        for done, name in enumerate(wanted):
            if failures == _FAILED_DOWNLOADS_WHEN_DOWN:
                raise ServiceError(f"{len(wanted) - done} more {kind} files were not tried")
            try:
                with self._seconds.stage("fetch"):
                    folder = self._assembly.writer.root / DOWNLOADS_FOLDER
                    path = self._bulk.download(kind, name, folder)
            except ServiceError as error:
                self._assembly.fail(error)
                failures += 1
                continue
            failures = 0
            self._file(path, name, _bulk_key(name))
            path.unlink()

    def _note_new_baseline(self, newest: str) -> None:
        """NLM withdraws a year's updates with the next baseline, so any missed are only in that."""
        ranks = [shard.nlm_rank for shard in self._manifest.shards if shard.nlm_rank]
        year = bulk.year_of(bulk.nlm_rank(newest) or 0)
        if ranks and bulk.year_of(max(ranks)) < year and "baseline" not in self._job.source:
            self._assembly.run.notes.append(
                f"NLM has begun its {year} baseline. If the last updates before it were missed, "
                "only --source baseline has them."
            )

    def _scan(self) -> None:
        job, checkpoints = self._job, self._manifest.checkpoints
        key = "" if job.query is None else checked_query(job.query)
        saved = Checkpoint.from_json(checkpoints[key]) if key in checkpoints else None
        holdings = self._holdings()
        scan = Scan(
            self._entrez, job.query, job.since, job.until, saved, lambda: holdings.papers, today()
        )
        if scan.before:
            checkpoints[key] = scan.before.to_json()
            self._assembly.commit()
        self._fetched(scan.batches(), "PubMed", holdings)
        self._assembly.settle()
        if scan.after:
            checkpoints[key] = scan.after.to_json()

    def _fetched(
        self, batches: Iterator[Batch], origin: str, holdings: Holdings | None = None
    ) -> None:
        """Mine the records that the store lacks, as they arrive, even if fetching then fails."""
        holdings = holdings or self._holdings()
        for documents in self._seconds.timed("fetch", self._regroup(batches)):
            changed = holdings.changed(documents)
            counts = self._assembly.run.counts
            counts["unchanged"] = counts.get("unchanged", 0) + len(documents) - len(changed)
            if len(changed):
                self._assembly.add(Unit(origin, from_entrez=True), [Batch(changed)])

    def _regroup(self, batches: Iterator[Batch]) -> Iterator[pa.Table]:
        tables: list[pa.Table] = []
        failure = None
        try:
            for batch in batches:
                self._assembly.count_skipped(batch.skipped, batch.problems)
                tables += [batch.documents] if len(batch.documents) else []
                if sum(map(len, tables)) >= _ENTREZ_SHARD_RECORDS:
                    yield pa.concat_tables(tables).combine_chunks()
                    tables = []
        except ServiceError as error:
            failure = error
        if tables:
            yield pa.concat_tables(tables).combine_chunks()
        if failure:
            raise failure

    def _holdings(self) -> Holdings:
        """What the store holds once all that is under way is in it."""
        self._assembly.settle()
        writer = self._assembly.writer
        if len(writer.manifest.shards) > len(writer.committed.shards):
            self._assembly.commit()
        return Holdings(self._assembly.layers, writer.committed)

    @cached_property
    def _entrez(self) -> entrez.Entrez:
        return entrez.Entrez(self._job.entrez_url or entrez.DEFAULT_URL)


def _bulk_key(name: str) -> str:
    return f"NLM {name}"


def _digest(path: Path) -> str:
    if not path.is_file():
        raise InputError(path, "not a regular file")
    try:
        return file_digest(path)
    except PermissionError as error:
        raise InputError(path, error.strerror) from error
