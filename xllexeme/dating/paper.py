"""The classifiers of Ciobanu et al. (2013): a random forest of 20 trees, and naive Bayes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from xllexeme.common.errors import UserError, needs_extra
from xllexeme.contexts.periods import Period
from xllexeme.dating.bags import summing
from xllexeme.dating.chunks import Chunks
from xllexeme.dating.intervals import LEVELS
from xllexeme.dating.model import Estimate
from xllexeme.dating.options import Options
from xllexeme.dating.texts import Text, periods_of

_TREES = 20


@dataclass
class PeriodModel:
    vocabulary: list[str]
    language: str
    sentences: int
    # For each class: the number of its period, and the mean year of its chunks.
    classes: np.ndarray
    centres: np.ndarray

    def classify(self, chunks: Chunks) -> np.ndarray:
        raise NotImplementedError

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        """A text's confidence in a period is the mean of its chunks'. Uncalibrated, it is never reliable."""
        chunks = Chunks(bodies, self.language, self.sentences, self.vocabulary)
        found: list[Estimate | None] = []
        for summed in summing(chunks.sources, len(bodies)) @ self.classify(chunks):
            if not summed.any():
                found.append(None)
                continue
            chances, best = np.zeros(len(periods)), summed.argmax()
            chances[self.classes] = summed / summed.sum()
            low, _, high = np.searchsorted(chances.cumsum(), LEVELS)
            year = round(self.centres[best])
            bounds = min(periods[low].first, year), max(periods[high].last, year)
            found.append(Estimate(year, *bounds, False, chances.tolist(), self.vocabulary))
        return found


@dataclass
class ForestModel(PeriodModel):
    """The trees as plain arrays of nodes, since scikit-learn's own files run code when they are loaded."""

    roots: np.ndarray
    # A leaf is its own two children.
    children: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    shares: np.ndarray

    def classify(self, chunks: Chunks) -> np.ndarray:
        rates = chunks.rates.toarray().astype(np.float32)
        nodes = np.tile(self.roots, (len(rates), 1))
        for _ in self.features:
            goes_right = np.take_along_axis(rates, self.features[nodes], 1) > self.thresholds[nodes]
            nodes, before = self.children[nodes, goes_right.astype(int)], nodes
            if (nodes == before).all():
                break
        return self.shares[nodes].mean(axis=1)


@dataclass
class BayesModel(PeriodModel):
    log_priors: np.ndarray
    log_rates: np.ndarray

    def classify(self, chunks: Chunks) -> np.ndarray:
        return softmax(chunks.counts @ self.log_rates.T + self.log_priors, axis=1)


def fit_classifier(method: str, chunks: Chunks, rows: np.ndarray, classes: np.ndarray, seed: int) -> Any:
    """scikit-learn's model of these chunks, the columns that it uses, and those columns of all chunks."""
    with needs_extra(f"--method {method}"):
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.naive_bayes import MultinomialNB

    columns = chunks.best_words(rows, classes)
    table = (chunks.rates if method == "paper" else chunks.counts)[:, columns].toarray()
    classifier = RandomForestClassifier(_TREES, random_state=seed) if method == "paper" else MultinomialNB()
    return classifier.fit(table[rows], classes), columns, table


class PeriodLearner:
    def __init__(self, texts: Sequence[Text], options: Options, periods: Sequence[Period]) -> None:
        self.options = options
        self.chunks = Chunks([text.body for text in texts], options.language, options.chunk_sentences)
        self.classes = periods_of(texts, periods)[self.chunks.sources]
        self.dates = np.array([text.year for text in texts])[self.chunks.sources]

    def placed(self, texts: np.ndarray) -> np.ndarray:
        """The chunks of these texts that lie within a period."""
        rows = np.flatnonzero(np.isin(self.chunks.sources, texts) & (self.classes >= 0))
        if len(np.unique(self.classes[rows])) < 2:
            raise UserError("too little to learn from: it takes words from two periods")
        return rows

    def fit(self, rows: np.ndarray, units: np.ndarray) -> PeriodModel:
        options, rows = self.options, self.placed(rows)
        classes, which = np.unique(self.classes[rows], return_inverse=True)
        fitted, columns, _ = fit_classifier(options.method, self.chunks, rows, which, options.seed)
        words = [self.chunks.words[column] for column in columns]
        centres = np.bincount(which, self.dates[rows]) / np.bincount(which)
        shared = (words, options.language, options.chunk_sentences, classes, centres)
        if options.method == "bayes":
            return BayesModel(*shared, fitted.class_log_prior_, fitted.feature_log_prob_)
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        return ForestModel(*shared, roots, *map(np.concatenate, zip(*map(_nodes, trees, roots), strict=True)))


def _nodes(tree: Any, root: int) -> tuple[np.ndarray, ...]:
    children = np.column_stack([tree.children_left, tree.children_right])
    children = np.where(children < 0, np.arange(tree.node_count)[:, None], children) + root
    return children, np.maximum(tree.feature, 0), tree.threshold, tree.value[:, 0]
