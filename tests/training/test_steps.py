"""`miner train` and then `miner evaluate`, on corpora that even a tiny model can learn."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from miner.cli.app import app
from miner.errors import InputError
from miner.model_folder import NETWORK_FILES, RERANKER_FILES
from miner.training import steps
from tests.tiny_model import write_encoder


def miner(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--device=cpu"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, invented_data, encoder):
    output = tmp_path_factory.mktemp("model")
    miner("train", "--data", invented_data, "--output", output, "--encoder", encoder, "--epochs=25")
    return output


def test_training_leaves_a_whole_model_folder_and_no_checkpoint(trained):
    assert {path.name for path in trained.iterdir()} == {*NETWORK_FILES, *RERANKER_FILES}


def test_every_part_has_learned_the_corpus(trained, invented_data):
    scores = json.loads(miner("evaluate", "--data", invented_data, "--model", trained, "--json"))
    assert scores["network"]["best_f1"] == scores["reranker"]["best_f1"] == 100
    assert scores["network"]["of_those_past_the_gate"] == 100
    assert scores["network"]["candidates_past_the_gate"] == 50
    assert set(scores["parser"].values()) == {100}


def test_one_seed_gives_one_network(trained, invented_data, tmp_path):
    miner("train", "network", "--data", invented_data, "--output", tmp_path)
    assert (tmp_path / "network.json").read_text() == (trained / "network.json").read_text()


def test_the_parser_sees_no_sentence_of_a_scored_paper(
    invented_data, encoder, tmp_path, monkeypatch
):
    def note_papers(model, training, held_out, schedule, checkpoint):
        seen.update(sentence.pmid for sentence in training)
        checkpoint.touch()

    seen = set()
    monkeypatch.setattr(steps, "train_parser", note_papers)
    miner("train", "parser", "--data", invented_data, "--output", tmp_path, "--encoder", encoder)
    assert seen == {1, 2}


def test_the_reranker_cannot_be_trained_before_the_other_parts(invented_data, tmp_path):
    with pytest.raises(InputError, match="not a whole model folder"):
        miner("train", "reranker", "--data", invented_data, "--output", tmp_path)


def test_a_new_parser_takes_the_old_reranker_out(trained, invented_data, encoder, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    options = ("--data", invented_data, "--output", folder, "--encoder", encoder, "--epochs=1")
    miner("train", "parser", *options)
    left = {path.name for path in folder.iterdir()}
    assert left == {"network.json", "shape.json", "parser.safetensors"}
