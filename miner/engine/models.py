"""Model folders, and the digests that tell one model from another."""

from pathlib import Path

from miner.cache import file_digest, text_digest
from miner.errors import InputError

SHIPPED_MODEL = Path(__file__).parents[1] / "model"
NETWORK_FILES = ("network.json",)
RERANKER_FILES = ("shape.json", "parser.safetensors", "reranker.safetensors", "calibration.json")


def model_digest(folder: Path, files: tuple[str, ...]) -> str:
    for name in files:
        if not (folder / name).is_file():
            raise InputError(folder, f"not a whole model folder: it lacks {name}")
    return text_digest(" ".join(file_digest(folder / name) for name in files))[:16]
