"""What a user asks of a run."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from miner.errors import UsageError
from miner.store.manifest import DEFAULT_PRIOR, check_prior

Command = Literal["run", "refresh", "demo"]
Device = Literal["auto", "cpu", "cuda"]

BULK_SOURCES = ("baseline", "updates")
REMOTE_SOURCES = ("pubmed", *BULK_SOURCES)


@dataclass(frozen=True)
class Job:
    store: Path
    command: Command = "run"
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
    kept: Sequence[str] = ()  # The settings above that come from the store, not from the user.
    renews_genes: bool = False  # Whether another gene_info is to replace the store's.

    def __post_init__(self) -> None:
        check_prior(self.prior)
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
            elif name in ("entrez_url", "bulk_url") and value:
                settings[name] = re.sub(r"//[^/]*@", "//", value)  # Without any password.
            elif isinstance(value, date):
                settings[name] = value.isoformat()
        return settings


def canonical_source(source: str) -> str:
    """A keyword in lower case (a folder named PubMed stays a folder), or a path with ~ expanded."""
    is_keyword = source.lower() in REMOTE_SOURCES and not Path(source).exists()
    return source.lower() if is_keyword else os.path.expanduser(source)  # noqa: PTH111
