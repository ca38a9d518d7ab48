"""The learned Bayesian network, as tables to look up. `training.network` learns it with pgmpy."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.atomic import atomic_path
from miner.model_folder import NETWORK_FILE, not_whole
from miner.triplets.features import AMOUNTS, COMMAS, ORDERS, PREPOSITIONS

_NAMED_STATES = {
    "order": ORDERS,
    "comma": COMMAS,
    "prep": PREPOSITIONS,
    "number_of_interactors": AMOUNTS,
}
_FLAGS = ("not", "which", "but", "breaker", "conditional")


@dataclass(frozen=True)
class States:
    """How features become the network's discrete states."""

    words: list[str]  # All other interaction words, a user's too, share the state after these.
    edges: dict[str, list[int]]  # For d1 and d2, the least distance of each bin but the first.

    def sizes(self) -> dict[str, int]:
        return (
            {"interactor": len(self.words) + 1}
            | {name: len(edges) + 1 for name, edges in self.edges.items()}
            | {name: len(states) for name, states in _NAMED_STATES.items()}
            | dict.fromkeys(_FLAGS, 2)
        )

    def encode(self, triplets: pa.Table) -> dict[str, np.ndarray]:
        named = {"interactor": self.words, **_NAMED_STATES}
        return (
            {
                name: pc.index_in(triplets[name], pa.array(states, pa.string()))
                .fill_null(len(states))
                .to_numpy()
                for name, states in named.items()
            }
            | {name: np.digitize(triplets[name], edges) for name, edges in self.edges.items()}
            | {name: triplets[name].to_numpy().astype(int) for name in _FLAGS}
        )


@dataclass(frozen=True)
class Network:
    states: States
    # Every feature has the class as a parent, and at most one other, which is listed here.
    parents: dict[str, list[str]]
    # log P(state | true, parents) - log P(state | false, parents), by state and then by parent.
    ratios: dict[str, list]
    slope: float = 1.0
    intercept: float = 0.0
    gate: float = 0.0  # The calibrated ratio that keeps 95% of true pairs.

    def score(self, triplets: pa.Table) -> np.ndarray:
        """Each triplet's calibrated log-likelihood ratio."""
        states = self.states.encode(triplets)
        shares = [
            np.array(self.ratios[name])[tuple(states[node] for node in (name, *parents))]
            for name, parents in self.parents.items()
        ]
        return self.slope * np.sum(shares, axis=0) + self.intercept

    def save(self, folder: Path) -> None:
        with atomic_path(folder / NETWORK_FILE) as draft:
            draft.write_text(json.dumps(asdict(self)) + "\n")


def load_network(folder: Path) -> Network:
    try:
        saved = json.loads((folder / NETWORK_FILE).read_bytes())
        return Network(**saved | {"states": States(**saved["states"])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise not_whole(folder, error) from error
