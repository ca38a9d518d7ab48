"""Learns the Bayesian network as Chowdhary, Zhang and Liu (2009) do, and calibrates it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pgmpy.base import DAG
from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from pgmpy.structure_score import BaseStructureScore
from scipy.special import gammaln
from sklearn.tree import DecisionTreeClassifier

from miner.bayes.gate import pair_numbers
from miner.bayes.network import Network, States
from miner.training.calibration import fit_ratio, true_share
from miner.training.examples import FALSE, UNKNOWN, Examples, best_of_each_bag

CLASS = "true"
_ALPHA = 0.5
_BINS = {"d1": 5, "d2": 4}
_RAREST_WORD = 30  # In triplets. Rarer words share one state.
# The gate is to keep 95% of true pairs on new papers. Measured on some 600 held-out pairs, a share
# is uncertain by about two points.
_GATE_RECALL = 0.97
# False triplets are sampled down to about the paper's ratio. With all of them, the pseudo-counts
# make rare states look true: held-out average precision was 39% against 46%.
_FALSE_FOR_EACH_TRUE = 3


class _DirichletScore(BaseStructureScore):
    """The log marginal likelihood with the same pseudo-count in every cell: Weka's Bayes score."""

    def _local_score(self, variable: str, parents: tuple[str, ...]) -> float:
        cells = self.data.groupby([*parents, variable], observed=True).size()
        totals = self.data.groupby([*parents], observed=True).size() if parents else cells.sum()
        prior = _ALPHA * len(self.state_names[variable])
        return float(
            np.sum(gammaln(prior) - gammaln(totals + prior))
            + np.sum(gammaln(cells + _ALPHA) - gammaln(_ALPHA))
        )


def train_network(training: Examples, seed: int) -> Network:
    """Learn from triplets with a labelled trigger, then from all, as that network reads them."""
    first = learn_network(*_sample(*_label_by_trigger(training), seed))
    return learn_network(*_sample(*_label_by_network(training, first), seed))


def calibrate_network(network: Network, held_out: Examples) -> Network:
    scores, bags = _candidate_scores(network, held_out)
    slope, intercept = fit_ratio(scores, bags, true_share(scores, bags))
    return replace(network, slope=slope, intercept=intercept)


def set_gate(network: Network, held_out: Examples) -> Network:
    scores, bags = _candidate_scores(network, held_out)
    best = scores[best_of_each_bag(bags, scores)]
    return replace(network, gate=float(np.quantile(best, 1 - _GATE_RECALL)))


def learn_network(triplets: pa.Table, truth: np.ndarray) -> Network:
    states = fit_states(triplets, truth)
    return tabulate(learn_graph(states, triplets, truth), states)


def fit_states(triplets: pa.Table, truth: np.ndarray) -> States:
    words, counts = np.unique(triplets["interactor"].to_pylist(), return_counts=True)
    edges = {}
    for name, bins in _BINS.items():
        tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=bins, random_state=0)
        tree.fit(triplets[name].to_numpy()[:, None], truth)
        splits = tree.tree_.threshold[tree.tree_.feature == 0]
        edges[name] = sorted(int(split) + 1 for split in splits)
    return States(words[counts >= _RAREST_WORD].tolist(), edges)


def learn_graph(states: States, triplets: pa.Table, truth: np.ndarray) -> DiscreteBayesianNetwork:
    """Hill climbing from naive Bayes, with at most two parents for a node."""
    frame = pd.DataFrame(states.encode(triplets) | {CLASS: truth.astype(int)}).astype("category")
    names = {name: list(range(size)) for name, size in (states.sizes() | {CLASS: 2}).items()}
    naive = [(CLASS, feature) for feature in states.sizes()]
    search = HillClimbSearch(
        scoring_method=_DirichletScore(frame, names),
        start_dag=DAG(naive),
        max_indegree=2,
        expert_knowledge=ExpertKnowledge(required_edges=naive),
        return_type="dag",
        show_progress=False,
    )
    graph = DiscreteBayesianNetwork(search.fit(frame).causal_graph_.edges())
    estimator = DiscreteBayesianEstimator(names, prior_type="dirichlet", pseudo_counts=_ALPHA)
    return graph.fit(frame, estimator=estimator)


def tabulate(graph: DiscreteBayesianNetwork, states: States) -> Network:
    parents, ratios = {}, {}
    for name in states.sizes():
        table = graph.get_cpds(name)
        parents[name] = [node for node in table.variables[1:] if node != CLASS]
        if_false, if_true = np.moveaxis(np.log(table.values), table.variables.index(CLASS), 0)
        ratios[name] = (if_true - if_false).tolist()
    return Network(states, parents, ratios)


def _label_by_trigger(examples: Examples) -> tuple[pa.Table, np.ndarray]:
    """In papers with labelled triggers, a triplet is true if its word is its relation's trigger."""
    triplets = examples.triplets
    bags, offsets = triplets["bag"].to_numpy(), triplets["word_offset"].to_numpy()
    start, end = np.array([relation.trigger or (0, 0) for relation in examples.relations]).T
    truth = (bags >= 0) & (start[bags] <= offsets) & (offsets < end[bags])
    triggered = np.array([any(r.trigger for r in paper.relations) for paper in examples.papers])
    usable = triggered[triplets["record"].to_numpy()] & (bags != UNKNOWN)
    return triplets.filter(usable), truth[usable]


def _label_by_network(examples: Examples, network: Network) -> tuple[pa.Table, np.ndarray]:
    """A relation's likeliest triplet is true, and that pair's others are false.

    The relation's other pairs of mentions may be either, so they are left out.
    """
    triplets = examples.triplets
    bags, pairs = triplets["bag"].to_numpy(), pair_numbers(triplets)
    truth = np.zeros(len(bags), dtype=bool)
    truth[best_of_each_bag(bags, network.score(triplets))] = True
    usable = (bags == FALSE) | np.isin(pairs, pairs[truth])
    return triplets.filter(usable), truth[usable]


def _sample(triplets: pa.Table, truth: np.ndarray, seed: int) -> tuple[pa.Table, np.ndarray]:
    share = _FALSE_FOR_EACH_TRUE * truth.sum() / (~truth).sum()
    kept = truth | (np.random.default_rng(seed).random(len(truth)) < share)
    return triplets.filter(kept), truth[kept]


def _candidate_scores(network: Network, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    candidates = examples.candidates(network)
    return candidates["bn_llr"].to_numpy(), candidates["bag"].to_numpy()
