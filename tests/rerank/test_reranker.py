import subprocess
import sys

import numpy as np
import pytest
import torch

from miner import tables
from miner.bayes.gate import Survivors, pass_gate
from miner.errors import MinerError
from miner.rerank.reranker import Reranker, score_pairs
from tests.triplets.invented import Shard

pytestmark = pytest.mark.usefixtures("float32")

SHARD = Shard(
    "[A=1] binds [B=2] and not [C=3] in the cells that we grew for 12 days, as does [A=1].",
    "[B=2] binds [A=1]",
    "The [C=3]-[D=4] complex rose with [E=5].",
    "In cells, [A=1] binds [E=5].",
)


def survivors(gate=None):
    scored = SHARD.scored(np.linspace(-1, 1, len(SHARD.triplets)))
    return Survivors(pass_gate(scored, gate), SHARD.mentions, SHARD.passages)


SENTENCES, PAIRS = survivors().sentences, survivors().pairs


@pytest.fixture
def reranker(folder):
    return Reranker(folder, None, torch.device("cpu"))


@pytest.fixture
def logits(reranker):
    return score_pairs(reranker.model, SENTENCES, PAIRS)


def limit_memory(monkeypatch, model, sentences):
    """Make larger batches run out of memory, and return a list of the batch sizes tried."""
    parse, tried = model.parse, []

    def parse_within_limit(batch):
        tried.append(len(batch))
        if len(batch) > sentences:
            raise torch.OutOfMemoryError
        return parse(batch)

    monkeypatch.setattr(model, "parse", parse_within_limit)
    return tried


def test_a_logit_depends_on_neither_padding_nor_batch_mates(reranker, logits):
    alone = [
        score_pairs(reranker.model, [SENTENCES[sentence]], np.array([[0, first, second]]))[0]
        for sentence, first, second in PAIRS
    ]
    assert logits == pytest.approx(alone, abs=1e-5)
    assert np.diff(np.sort(logits)).min() > 1e-4


def test_reranking_fills_in_both_calibrated_ratios_and_changes_nothing_else(reranker, logits):
    before, after = survivors().evidence, reranker.rerank(survivors())
    assert after.schema == tables.EVIDENCE
    assert after["rerank_llr"].to_numpy() == pytest.approx(2 * logits - 1)
    assert after["llr"].to_numpy() == pytest.approx(
        logits / 2 + before["bn_llr"].to_numpy() / 4 + 3
    )
    assert after.drop_columns(["rerank_llr", "llr"]) == before.drop_columns(["rerank_llr", "llr"])


def test_no_survivors_give_no_evidence(reranker):
    assert reranker.rerank(survivors(gate=9)) == tables.EVIDENCE.empty_table()


def test_batches_shrink_when_memory_runs_out_and_give_the_same_scores(
    reranker, logits, monkeypatch
):
    tried = limit_memory(monkeypatch, reranker.model, sentences=1)
    assert score_pairs(reranker.model, SENTENCES, PAIRS) == pytest.approx(logits, abs=1e-5)
    assert tried[0] == len(SENTENCES)


def test_no_memory_for_one_sentence_is_a_clear_error(reranker, monkeypatch):
    limit_memory(monkeypatch, reranker.model, sentences=0)
    with pytest.raises(MinerError, match="try --device cpu"):
        reranker.rerank(survivors())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_scores_as_the_cpu_does(folder, logits, monkeypatch):
    model = Reranker(folder, None, torch.device("cuda")).model
    # Rounding can tip a random parser to another tree, so only full precision compares closely.
    assert score_pairs(model, SENTENCES, PAIRS) == pytest.approx(logits, abs=0.2)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda *_, **__: False)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    assert score_pairs(model, SENTENCES, PAIRS) == pytest.approx(logits, abs=1e-3)


def test_the_reranker_imports_without_ray_duckdb_or_the_training_libraries():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['ray', 'duckdb', 'pgmpy', 'stanza']));"
        "import miner.rerank.reranker"
    )
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
