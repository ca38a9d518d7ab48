"""What `miner train` does. Each step reads the model folder as the steps before it left it."""

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from miner.bayes.network import load_network
from miner.model_folder import CALIBRATION_FILE, WEIGHTS_FILES
from miner.rerank.device import choose_device
from miner.rerank.model import Model, Shape, load_model
from miner.training.corpora import Corpora
from miner.training.descent import Schedule
from miner.training.examples import Examples
from miner.training.network import calibrate_network, set_gate, train_network
from miner.training.parser import train_parser
from miner.training.reranker import calibrate_reranker, train_reranker
from miner.training.treebanks import read_craft, read_genia

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    data: Path
    output: Path
    encoder: str | None
    device: str
    seed: int
    epochs: int | None

    @cached_property
    def corpora(self) -> Corpora:
        return Corpora(self.data)

    def network(self) -> None:
        network = train_network(Examples(self.corpora.training), self.seed)
        network = calibrate_network(network, Examples(self.corpora.for_calibrating_network))
        set_gate(network, Examples(self.corpora.held_out)).save(self.output)
        log.info("network: written to %s", self.output)
        if (self.output / CALIBRATION_FILE).exists():
            self._calibrate()  # The final score is fitted on the network's.

    def parser(self) -> None:
        craft, genia = self.data / "treebanks" / "craft", self.data / "treebanks" / "genia"
        scored = {paper.pmid for paper in self.corpora.scored}
        abstracts = read_genia(genia / "dev.tar.gz") + read_genia(genia / "future_use.tar.gz")
        # CRAFT is full text and seven times larger, so GENIA's abstracts count twice.
        sentences = read_craft(craft / "train.tar.gz") + 2 * abstracts
        torch.manual_seed(self.seed)
        model = Model(Shape(self.encoder) if self.encoder else Shape())
        checkpoint = self.output / "parser.checkpoint"
        train_parser(
            model.to(choose_device(self.device)),
            [sentence for sentence in sentences if sentence.pmid not in scored],
            read_craft(craft / "dev.tar.gz")[::4],
            Schedule(self.epochs or 7, encoder_rate=2e-4, head_rate=2e-3, seed=self.seed),
            checkpoint,
        )
        for outdated in (CALIBRATION_FILE, WEIGHTS_FILES["reranker"]):
            (self.output / outdated).unlink(missing_ok=True)
        model.save(self.output, "parser")
        checkpoint.unlink()

    def reranker(self) -> None:
        network, held_out = load_network(self.output), Examples(self.corpora.held_out)
        torch.manual_seed(self.seed)
        device = choose_device(self.device)
        model = load_model(self.output, self.encoder, ["parser"]).to(device)
        checkpoint = self.output / "reranker.checkpoint"
        schedule = Schedule(self.epochs or 4, encoder_rate=2e-4, head_rate=4e-4, seed=self.seed)
        training = Examples(self.corpora.training)
        train_reranker(model, network, training, held_out, schedule, checkpoint)
        model.save(self.output, "reranker")
        self._calibrate()
        checkpoint.unlink()

    def _calibrate(self) -> None:
        (self.output / CALIBRATION_FILE).unlink(missing_ok=True)
        model = load_model(self.output, self.encoder).to(choose_device(self.device))
        held_out = Examples(self.corpora.for_calibrating_reranker)
        calibrate_reranker(model, load_network(self.output), held_out).save(self.output)
