import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pgmpy.inference import VariableElimination
from scipy.special import expit

from miner.bayes.network import States, load_network
from miner.bayes.odds import logit
from miner.errors import InputError
from miner.model_folder import NETWORK_FILE
from miner.training.network import CLASS, _DirichletScore, fit_states, learn_graph, tabulate
from miner.triplets.features import AMOUNTS, COMMAS, ORDERS
from tests.triplets.invented import Shard

COUNT = 1500


@pytest.fixture(scope="module")
def labelled():
    """Triplets in which prep hangs on the word, comma on d2, and `not` on both but and which."""
    rng = np.random.default_rng(1)

    def flag(chance):
        return rng.random(COUNT) < chance

    truth = flag(0.3)
    word = np.where(flag(0.3 + 0.4 * truth), "binds", rng.choice(["complex", "cleaves"], COUNT))
    word[:5] = "tethers"
    d2, but, which = rng.poisson(6 - 3 * truth), flag(0.5 - 0.2 * truth), flag(0.4)
    columns = {
        "interactor": word,
        "d1": rng.poisson(5 - 3 * truth),
        "d2": d2,
        "order": rng.choice(ORDERS, COUNT),
        "comma": np.where(d2 > 4, rng.choice(COMMAS, COUNT), "nn"),
        "prep": np.where((word == "binds") & flag(0.9), "to", rng.choice(["of", "none"], COUNT)),
        "not": flag(0.05 + 0.45 * but + 0.45 * which),
        "which": which,
        "but": but,
        "breaker": flag(0.3 - 0.2 * truth),
        "conditional": flag(0.05),
        "number_of_interactors": rng.choice(AMOUNTS, COUNT),
    }
    return pa.table(columns), truth


@pytest.fixture(scope="module")
def states(labelled):
    return fit_states(*labelled)


@pytest.fixture(scope="module")
def graph(states, labelled):
    return learn_graph(states, *labelled)


@pytest.fixture(scope="module")
def network(graph, states):
    return tabulate(graph, states)


def test_the_numpy_scorer_equals_pgmpys_inference(graph, network, labelled):
    assert sum(map(bool, network.parents.values())) >= 3
    unseen = Shard("If [A=1], when docked under, not [B=2] but [C=3]").triplets
    inference, prior = VariableElimination(graph), graph.get_cpds(CLASS).values[1]
    for triplets in (labelled[0][:30], unseen):
        posteriors = [
            inference.query([CLASS], evidence, show_progress=False).values[1]
            for evidence in pd.DataFrame(network.states.encode(triplets)).to_dict("records")
        ]
        assert expit(network.score(triplets) + logit(prior)) == pytest.approx(posteriors, rel=1e-9)


def test_each_of_12_features_has_the_class_and_at_most_one_other_parent(graph):
    features = set(graph.nodes) - {CLASS}
    assert len(features) == 12
    assert set(graph.get_children(CLASS)) == features
    assert max(len(graph.get_parents(feature)) for feature in features) == 2


def test_the_search_finds_the_planted_dependencies(graph):
    edges = set(map(frozenset, graph.edges))
    assert {frozenset(["interactor", "prep"]), frozenset(["d2", "comma"])} <= edges


def test_every_cell_has_half_a_count_added(graph, states, labelled):
    triplets, truth = labelled
    values = states.encode(triplets) | {CLASS: truth.astype(int)}
    sizes = states.sizes() | {CLASS: 2}
    for table in graph.get_cpds():
        counts = np.full([sizes[node] for node in table.variables], 0.5)
        np.add.at(counts, tuple(values[node] for node in table.variables), 1)
        assert table.values == pytest.approx(counts / counts.sum(0))


@pytest.mark.parametrize("parents", [(), ("a",), ("a", "b")])
def test_the_structure_score_is_the_chance_of_each_row_given_those_before(parents):
    frame = pd.DataFrame(np.random.default_rng(2).integers(3, size=(20, 3)), columns=[*"abx"])
    seen, expected = {}, 0
    for row in frame.to_dict("records"):
        earlier = seen.setdefault(tuple(row[parent] for parent in parents), [])
        expected += math.log((earlier.count(row["x"]) + 0.5) / (len(earlier) + 0.5 * 5))
        earlier.append(row["x"])
    score = _DirichletScore(frame.astype("category"), {name: [*range(5)] for name in "abx"})
    assert score.local_score("x", parents) == pytest.approx(expected)


def test_distances_get_the_papers_five_and_four_bins(states):
    assert (states.sizes()["d1"], states.sizes()["d2"]) == (5, 4)


def test_an_edge_is_the_least_distance_of_its_bin():
    triplets = Shard(*(f"[A=1] {'x ' * gap} binds [B=2]" for gap in range(6))).triplets
    assert States([], {"d1": [1, 4]}).encode(triplets)["d1"].tolist() == [0, 1, 1, 1, 2, 2]
    near = triplets["d1"].to_numpy() < 3
    assert fit_states(triplets, near).edges["d1"] == [3]


def test_rare_words_and_a_users_words_share_one_score(network):
    lexicon = dict.fromkeys(["tethers", "hugs", "binds"], "binding")
    shard = Shard(*(f"[A=1] {word} [B=2]" for word in lexicon), lexicon=lexicon)
    rare, users, common = network.score(shard.triplets)
    assert rare == users != common


def test_no_triplets_get_no_scores(network):
    assert network.score(Shard().triplets).shape == (0,)


def test_a_saved_network_scores_as_before_with_its_calibration(network, labelled, tmp_path):
    calibrated = replace(network, slope=0.5, intercept=-1.0, gate=0.25)
    calibrated.save(tmp_path)
    loaded = load_network(tmp_path)
    assert loaded == calibrated
    assert loaded.score(labelled[0]) == pytest.approx(network.score(labelled[0]) / 2 - 1)


@pytest.mark.parametrize("content", [None, b"", b'{"states": {"wor', b"[]", b"{}", b"\xff"])
def test_a_missing_or_damaged_network_is_one_clear_error(tmp_path, content):
    if content is not None:
        (tmp_path / NETWORK_FILE).write_bytes(content)
    with pytest.raises(InputError, match="not a whole model folder"):
        load_network(tmp_path)
