"""The files of a model folder, and the digests that tell one model from another."""

from pathlib import Path

from miner.cache import file_digest, text_digest
from miner.errors import InputError

SHIPPED_MODEL = Path(__file__).with_name("model")
NETWORK_FILE = "network.json"
SHAPE_FILE = "shape.json"
CALIBRATION_FILE = "calibration.json"
WEIGHTS_FILES = {"parser": "parser.safetensors", "reranker": "reranker.safetensors"}

NETWORK_FILES = (NETWORK_FILE,)
RERANKER_FILES = (SHAPE_FILE, *WEIGHTS_FILES.values(), CALIBRATION_FILE)


def not_whole(folder: Path, cause: object) -> InputError:
    return InputError(folder, f"not a whole model folder: {cause}")


def model_digest(folder: Path, files: tuple[str, ...]) -> str:
    for name in files:
        if not (folder / name).is_file():
            raise not_whole(folder, f"it lacks {name}")
    return text_digest(" ".join(file_digest(folder / name) for name in files))[:16]
