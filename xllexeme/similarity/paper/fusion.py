"""The logistic regression that fuses the CNN's score with a measure of word order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from xllexeme.similarity.options import ORDERS
from xllexeme.similarity.paper.decomposition import DecompositionNetwork
from xllexeme.similarity.paper.scorers import MEASURES
from xllexeme.similarity.paper.words import WordReader
from xllexeme.similarity.scorer import numbered

# The right words in a wrong order are taken to be half right.
_SHUFFLED_LABEL = 0.5
_RIDGE = 1e-4


class LabelledPair(NamedTuple):
    """The label says how alike the two sentences are, from 0 to 1."""

    first: str
    second: str
    label: float


def fit_fusion(
    network: DecompositionNetwork,
    reader: WordReader,
    pairs: Sequence[LabelledPair],
    chance: np.random.Generator,
) -> dict[str, list[float]]:
    """Return for each measure of order the weights of the CNN's score and of that measure, and the bias."""
    pairs = [*pairs, *_order_probes(pairs, chance)]
    labels = np.array([pair.label for pair in pairs])
    texts, firsts, seconds = numbered([pair.first for pair in pairs], [pair.second for pair in pairs])
    views = reader.read(texts)
    semantic = expit(views.content.paired(network, firsts, seconds))
    fusion = {}
    for name in ORDERS:
        order = views.ordered.paired(MEASURES[name], firsts, seconds)
        fusion[name] = _regress(semantic, order, labels)
    return fusion


def log_loss(logits: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean cross-entropy, for labels that may lie anywhere from 0 to 1."""
    return -float(np.mean(labels * log_expit(logits) + (1 - labels) * log_expit(-logits)))


def _order_probes(pairs: Sequence[LabelledPair], chance: np.random.Generator) -> list[LabelledPair]:
    """Pair some of the sentences with themselves, and with a shuffle of themselves.

    Words alone tell most pairs apart, so without these order would get no weight.
    """
    texts = [pair.second for pair in pairs[: len(pairs) // 4 + 1]]
    probes = [LabelledPair(text, text, 1.0) for text in texts]
    for text in texts:
        shuffled = " ".join(chance.permutation(text.split()))
        if shuffled != text:
            probes.append(LabelledPair(text, shuffled, _SHUFFLED_LABEL))
    return probes


def _regress(semantic: np.ndarray, order: np.ndarray, labels: np.ndarray) -> list[float]:
    features = np.stack([semantic, order, np.ones(len(order))], 1)

    def cost(weights: np.ndarray) -> float:
        return log_loss(features @ weights, labels) + _RIDGE * float(weights[:2] @ weights[:2])

    # Neither weight may be negative: a pair must never gain by losing its order or its meaning.
    bounds = [(0, None), (0, None), (None, None)]
    return minimize(cost, np.zeros(3), bounds=bounds).x.tolist()
