from dataclasses import replace

import pytest
import torch

from miner.training.descent import Schedule, descend
from miner.triplets.words import Sentence
from tests.tiny_model import new_model, write_encoder

SCHEDULE = Schedule(epochs=3, encoder_rate=1e-3, head_rate=1e-2, seed=1)
BATCHES = [[Sentence(["protein", word], [1, 0])] for word in ("binds", "rose", "and")]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


def train(encoder, checkpoint, schedule=SCHEDULE, interrupt_at=None):
    """Return the model after a job that starts afresh, and the number of steps that it took."""
    model, steps = new_model(encoder), []

    def loss(batch):
        if len(steps) == interrupt_at:
            raise KeyboardInterrupt
        steps.append(batch)
        _, _, scores = model.score_trees(model.encoder.cut(batch))
        return sum((score - 1).square().mean() for score in scores)

    descend(model, "parser", BATCHES, loss, schedule, checkpoint, report=str)
    return model, len(steps)


def differing(first, second):
    weights = second.state_dict()
    return {
        name for name, value in first.state_dict().items() if not torch.equal(value, weights[name])
    }


def test_only_the_named_part_is_tuned(encoder, tmp_path):
    model, _ = train(encoder, tmp_path / "checkpoint")
    assert differing(model, new_model(encoder)) == model.part("parser").keys()
    assert not model.training


def test_a_stopped_job_resumes_from_its_last_epoch_to_the_same_weights(encoder, tmp_path):
    whole, _ = train(encoder, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(encoder, tmp_path / "stopped", interrupt_at=4)
    resumed, steps = train(encoder, tmp_path / "stopped")
    assert (steps, differing(resumed, whole)) == (6, set())


def test_another_jobs_checkpoint_is_not_resumed(encoder, tmp_path):
    first, _ = train(encoder, tmp_path / "checkpoint")
    second, steps = train(encoder, tmp_path / "checkpoint", replace(SCHEDULE, seed=2))
    assert steps == 9
    assert differing(first, second)
