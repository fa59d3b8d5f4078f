"""The batched measures against their definitions, written out for one pair."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from xllexeme.datasets.word_vectors import normalised
from xllexeme.similarity.evaluation import ranking_figures
from xllexeme.similarity.paper.batches import Sentences, cosines
from xllexeme.similarity.paper.decomposition import DecompositionNetwork, decompose
from xllexeme.similarity.paper.scorers import MEASURES

TABLE = (
    normalised(np.random.default_rng(0).normal(size=(30, 7))).astype(np.float32)
    * (np.arange(30) > 0)[:, None]
)
WORDS = st.lists(st.integers(1, 29), min_size=1, max_size=5, unique=True)
SENTENCES = st.lists(WORDS, min_size=2, max_size=5)


def batch(rows, weigh=lambda row: 1.0):
    return Sentences(torch.from_numpy(TABLE), rows, [[weigh(row) for row in words] for words in rows])


def warped(first, second):
    weights = [np.array([1.0 + row % 2 for row in side]) for side in (first, second)]
    costs = (1 - TABLE[first] @ TABLE[second].T) * np.outer(*(side / side.mean() for side in weights))

    @cache
    def path(i, j):
        before = [path(a, b) for a, b in ((i - 1, j), (i, j - 1), (i - 1, j - 1)) if min(a, b) >= 0]
        total, length = min(before, default=(0, 0))
        return total + costs[i, j], length + 1

    total, length = path(len(first) - 1, len(second) - 1)
    return 1 - total / length


def matched(first, second):
    short, long = sorted((first, second), key=len)
    best = max(np.vecdot(TABLE[short], TABLE[list(way)]).sum() for way in permutations(long, len(short)))
    return best * (len(first) + len(second)) / (2 * len(first) * len(second))


DEFINITIONS = {
    "dtw": warped,
    "optimal": matched,
    "greedy": lambda a, b: np.mean([(TABLE[a] @ TABLE[b].T).max(axis).mean() for axis in (0, 1)]),
    "aggregated": lambda a, b: normalised(TABLE[a].sum(0)) @ normalised(TABLE[b].sum(0)),
}


@pytest.mark.parametrize("name", DEFINITIONS)
@given(rows=SENTENCES)
def test_measures_follow_their_definitions(name, rows):
    sentences, numbers = batch(rows, lambda row: 1.0 + row % 2 * (name == "dtw")), np.arange(len(rows))
    expected = [[DEFINITIONS[name](first, second) for second in rows] for first in rows]
    np.testing.assert_allclose(sentences.crossed(MEASURES[name], numbers, numbers), expected, atol=1e-5)


@pytest.mark.parametrize("name", [*MEASURES, "network"])
@given(rows=SENTENCES)
def test_a_score_depends_neither_on_its_batch_nor_on_the_side(name, rows):
    torch.manual_seed(0)
    measure, numbers = MEASURES.get(name) or DecompositionNetwork(7).eval(), np.arange(len(rows))
    sentences = batch(rows)
    grid = sentences.crossed(measure, numbers, numbers)
    np.testing.assert_allclose(grid, grid.T, atol=1e-4)
    np.testing.assert_allclose(
        sentences.paired(measure, numbers, numbers[::-1]), grid[numbers, -1 - numbers], atol=1e-4
    )
    assert sentences.paired(measure, numbers[:1], numbers[1:2]) == pytest.approx(grid[0, 1], abs=1e-4)


@given(first=WORDS, second=WORDS)
def test_components_lie_along_and_across_the_match(first, second):
    sentence, other = (batch([side]).pad(np.array([0])) for side in (first, second))
    found = decompose(cosines(sentence, other), other, sentence.vectors, other.vectors, torch.tensor(5.0))
    parallel, orthogonal, length = (part[0].numpy() for part in found)
    matches = normalised(np.exp(5 * TABLE[first] @ TABLE[second].T) @ TABLE[second])
    np.testing.assert_allclose(parallel + orthogonal, TABLE[first], atol=1e-5)
    np.testing.assert_allclose(parallel, length * matches, atol=1e-4)
    np.testing.assert_allclose(np.vecdot(orthogonal, matches), 0, atol=1e-4)


def test_ranking_figures_count_ties_and_gaps_against_the_answer():
    scores = np.array([[0.9, 0.8, 0.7], [0.5, 0.5, 0.1], [0.2, 0.3, np.nan]])
    relevant = np.array([[1, 0, 1], [0, 1, 0], [0, 0, 1]], bool)
    expected = [((1 + 2 / 3) / 2 + 1 / 2 + 1 / 3) / 3, (1 + 1 / 2 + 1 / 3) / 3, 1 / 3]
    assert ranking_figures(scores, relevant) == pytest.approx(expected)
