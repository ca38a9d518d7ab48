"""What a user asks of a run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from miner.errors import UsageError
from miner.store.manifest import DEFAULT_PRIOR

Device = Literal["auto", "cpu", "cuda"]

BULK_SOURCES = ("baseline", "updates")
_PATHS = ("model", "names", "words")
# `miner refresh` keeps these as the store has them, unless told otherwise.
_KEPT = (*_PATHS, "organism", "biogrid", "genes", "orthologs", "allow_biogrid_subset")
_KEPT_SCORING = ("prior", "gate", "rerank", "encoder")


@dataclass(frozen=True)
class Job:
    store: Path
    command: Literal["run", "refresh", "demo"] = "run"
    source: Sequence[str] = ()
    query: str | None = None
    since: date | None = None
    until: date | None = None
    prior: float = DEFAULT_PRIOR
    gate: float | None = None
    rerank: bool = True
    organism: str = "human"
    biogrid: str | None = None
    genes: str | None = None
    orthologs: str | None = None
    allow_biogrid_subset: bool = False
    names: Path | None = None
    words: Path | None = None
    model: Path | None = None
    encoder: str | None = None
    workers: int | None = None
    ray_address: str | None = None
    device: Device = "auto"
    entrez_url: str | None = None
    bulk_url: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.prior < 1:
            raise UsageError(f"--prior must lie between 0 and 1, and is {self.prior}")
        if self.gate is not None and not 0 <= self.gate < 1:
            raise UsageError(f"--gate must be at least 0 and below 1, and is {self.gate}")
        if self.command == "run" and not self.source:
            raise UsageError("give a --source: pubmed, baseline, updates, or a file or folder")
        if "" in self.source:
            raise UsageError("--source is empty")
        if (self.query or self.since or self.until) and "pubmed" not in self.source:
            raise UsageError("--query, --since and --until need --source pubmed")
        if self.workers == 0 and self.ray_address:
            raise UsageError("--workers 0 runs without Ray, so it cannot go with --ray-address")
        if "pubmed" in self.source and not self.may_use_entrez:
            raise UsageError("with --bulk-url, --source pubmed needs --entrez-url too")
        if set(BULK_SOURCES) & set(self.source) and not self.may_use_bulk_site:
            raise UsageError("with --entrez-url, NLM's bulk files need --bulk-url too")

    @property
    def may_use_entrez(self) -> bool:
        """Whoever names a mirror for one service must not reach NCBI for the other."""
        return bool(self.entrez_url or not self.bulk_url)

    @property
    def may_use_bulk_site(self) -> bool:
        return bool(self.bulk_url or not self.entrez_url)

    def settings(self) -> dict[str, Any]:
        """As JSON, with paths that hold from any folder."""
        settings = asdict(self)
        for name, value in settings.items():
            if isinstance(value, Path) or (name == "encoder" and value and Path(value).is_dir()):
                settings[name] = str(Path(value).absolute())
            elif isinstance(value, date):
                settings[name] = value.isoformat()
        return settings


def canonical_source(source: str) -> str:
    """PubMed is pubmed, unless a file or folder has that very name."""
    is_keyword = source.lower() in ("pubmed", *BULK_SOURCES) and not Path(source).exists()
    return source.lower() if is_keyword else source


def refresh_job(settings: dict[str, Any], changes: dict[str, Any]) -> Job:
    """The job that remakes a store with the `settings` that made it, but for `changes`."""
    if not settings:
        raise UsageError("the store is empty, so there is nothing to refresh")
    kept = {name: settings[name] for name in (*_KEPT, *_KEPT_SCORING)}
    kept |= {name: Path(kept[name]) for name in _PATHS if kept[name]}
    if "model" in changes:
        kept["encoder"] = None
    if "biogrid" in changes:
        kept["allow_biogrid_subset"] = False
    return Job(command="refresh", **kept | changes)
