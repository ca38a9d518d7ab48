"""What a store holds, and what made it."""

from pathlib import Path

from miner.reference.organisms import find_organism
from miner.results.funnel import count_funnel
from miner.store.manifest import Run, load_manifest
from miner.store.views import connect


def describe_store(
    root: Path, prior: float | None, min_probability: float
) -> tuple[dict[str, object], list[Run]]:
    manifest = load_manifest(root)
    facts: dict[str, object] = {
        "store": str(root.resolve()),
        "format_version": manifest.format_version,
        "content": "the demo's synthetic papers" if manifest.demo else "real papers",
    }
    recipe = manifest.recipe
    with connect(root, manifest, prior, min_probability) as connection:
        funnel = count_funnel(connection)
    scans = (
        f"{query or 'all of PubMed'} on {checkpoint['scanned']}"
        for query, checkpoint in manifest.checkpoints.items()
    )
    facts |= {
        "organism": find_organism(str(recipe.taxon)).name if recipe.taxon else None,
        "biogrid": manifest.biogrid_release,
        "gene_info": recipe.genes_release,
        "network": recipe.network,
        "reranker": recipe.reranker,
        "gate_log_ratio": recipe.gate and round(recipe.gate, 3),
        "prior": prior or manifest.prior,
        "min_probability": min_probability,
        "scans": "; ".join(scans) or None,
        "shards": len(manifest.shards),
    }
    return facts | funnel, manifest.runs
