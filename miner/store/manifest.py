"""The one file that says what a store holds. Replacing it is a commit."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from miner.atomic import atomic_path
from miner.errors import InputError, UsageError

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
DEFAULT_PRIOR = 0.05
DEFAULT_MIN_PROBABILITY = 0.5
TABLES_FOLDER = "tables"
MINED_LAYERS = ("mentions", "triplets", "evidence")
# Each layer holds a file of this name with no rows, so that a store of no shards has its views.
NO_SHARD = 0


@dataclass(frozen=True)
class Shard:
    id: int
    origin: str
    run: int
    nlm_rank: int | None = None  # The place in NLM's order of the file that it came from.
    from_entrez: bool = False


@dataclass(frozen=True)
class Recipe:
    """What made the mined layers. One recipe holds for every shard of a store."""

    genes: str  # Files in the store, as `dictionary` and the manifest's other tables are.
    dictionary: str
    versions: dict[str, str]  # By layer: a digest of all that the layer depends on.
    taxon: int = 0
    genes_digest: str | None = None
    genes_release: str | None = None
    lexicon: dict[str, str] = field(default_factory=dict)
    network: str | None = None
    reranker: str | None = None
    gate: float | None = None  # The least log-likelihood ratio that survives; None for all.


@dataclass
class Run:
    run: int
    command: str
    started: str
    settings: dict[str, Any]
    outcome: str = "unfinished"
    ended: str | None = None
    versions: dict[str, Any] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # Examples of what `skipped` counts.
    notes: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


@dataclass
class Manifest:
    recipe: Recipe
    format_version: int = FORMAT_VERSION
    demo: bool = False
    settings: dict[str, Any] = field(default_factory=dict)  # Those that gave `recipe`.
    prior: float = DEFAULT_PRIOR
    biogrid_release: str | None = None
    tables: dict[str, str] = field(default_factory=dict)  # known_pairs, hidden and retractions
    shards: list[Shard] = field(default_factory=list)  # In the order of mining.
    inputs: dict[str, str] = field(default_factory=dict)  # Mined files: their key and origin.
    checkpoints: dict[str, dict[str, Any]] = field(default_factory=dict)  # By PubMed query.
    deletions_validator: str | None = None
    runs: list[Run] = field(default_factory=list)

    def save(self, root: Path) -> None:
        with atomic_path(root / MANIFEST_FILE) as draft:
            draft.write_text(json.dumps(asdict(self), allow_nan=False))


def load_manifest(root: Path) -> Manifest:
    path = root / MANIFEST_FILE
    if not path.is_file():
        raise InputError(root, "no store is here; `miner run` makes one, or give --store")
    try:
        saved = json.loads(path.read_bytes())
        if (version := saved["format_version"]) != FORMAT_VERSION:
            cause = f"the store has format {version}, and this release reads {FORMAT_VERSION}"
            raise InputError(root, f"{cause}; upgrade ppi-miner")
        parts = {
            "recipe": Recipe(**saved["recipe"]),
            "shards": [Shard(**shard) for shard in saved["shards"]],
            "runs": [Run(**run) for run in saved["runs"]],
        }
        return Manifest(**saved | parts)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(path, f"not a store's manifest ({error!r})") from error


def check_prior(prior: float) -> None:
    if not 0 < prior < 1:
        raise UsageError(f"--prior must lie between 0 and 1, and is {prior}")


def layer_folder(layer: str, recipe: Recipe) -> str:
    """Text is written once; each mined layer has a folder for each version."""
    return f"{layer}/{recipe.versions[layer]}" if layer in MINED_LAYERS else layer


def shard_file(shard: int) -> str:
    return f"{shard:016x}.parquet"
