"""What `miner evaluate` measures. Nothing in a model was fitted on these papers."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from miner.bayes.network import load_network
from miner.bayes.odds import logit
from miner.rerank.device import choose_device
from miner.rerank.model import load_model
from miner.rerank.reranker import Reranker
from miner.store.manifest import DEFAULT_PRIOR
from miner.training.corpora import Corpora
from miner.training.evaluation import score_accepted, score_relations
from miner.training.examples import Examples
from miner.training.parser import score_parser
from miner.training.treebanks import read_craft, read_genia


@dataclass(frozen=True)
class Scorecard:
    data: Path
    folder: Path
    encoder: str | None
    device: str

    def network(self) -> dict[str, float]:
        network, examples = load_network(self.folder), self._examples
        candidates, survivors = examples.candidates(network), examples.survivors(network)
        scores = score_relations(examples, candidates, candidates["bn_llr"].to_numpy())
        gated = score_relations(examples, survivors, survivors["bn_llr"].to_numpy())
        return {
            "best_f1": scores.best_f1,
            "average_precision": scores.average_precision,
            "true_pairs_with_a_candidate": scores.reach,
            "of_those_past_the_gate": gated.reach / scores.reach,
            "candidates_past_the_gate": len(survivors) / len(candidates),
        }

    def parser(self) -> dict[str, float]:
        model = load_model(self.folder, self.encoder, ["parser"]).to(choose_device(self.device))
        scores: dict[str, float] = {}
        for name, read in {"craft": read_craft, "genia": read_genia}.items():
            found = score_parser(model, read(self.data / "treebanks" / name / "test.tar.gz"))
            scores |= {f"{name}_{measure}": value for measure, value in found._asdict().items()}
        return scores

    def reranker(self) -> dict[str, float]:
        """The whole cascade, with mentions given."""
        examples = self._examples
        survivors = examples.survivors(load_network(self.folder))
        reranker = Reranker(self.folder, self.encoder, choose_device(self.device))
        ratios = reranker.rerank(examples.with_sentences(survivors))["llr"].to_numpy()
        scores = score_relations(examples, survivors, ratios)
        precision, recall = score_accepted(examples, survivors, ratios >= -logit(DEFAULT_PRIOR))
        return {
            "best_f1": scores.best_f1,
            "average_precision": scores.average_precision,
            "precision_at_the_defaults": precision,
            "recall_at_the_defaults": recall,
        }

    @cached_property
    def _examples(self) -> Examples:
        return Examples(Corpora(self.data).scored)
