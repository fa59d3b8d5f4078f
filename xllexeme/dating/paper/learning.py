"""Fit the paper's classifiers with scikit-learn: a random forest of 20 trees, and naive Bayes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xllexeme.common.errors import UserError, needs_extra
from xllexeme.contexts.periods import Period
from xllexeme.dating.folds import mean_dates
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import Chunks
from xllexeme.dating.paper.models import BayesModel, ForestModel, PeriodModel
from xllexeme.dating.texts import Text, periods_of

_TREES = 20


class Fitted(NamedTuple):
    """This is scikit-learn's classifier, the columns that it uses, and those columns of all chunks."""

    classifier: Any
    columns: np.ndarray
    table: np.ndarray


def fit_classifier(method: str, chunks: Chunks, rows: np.ndarray, classes: np.ndarray, seed: int) -> Fitted:
    """Choose the best words of the chunks with these numbers, and fit the method's classifier to them."""
    with needs_extra(f"--method {method}"):
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.naive_bayes import MultinomialNB

    columns = chunks.best_words(rows, classes)
    if method == "paper":
        table = chunks.rates[:, columns].toarray()
        classifier = RandomForestClassifier(_TREES, random_state=seed)
    else:
        table = chunks.counts[:, columns].toarray()
        classifier = MultinomialNB()
    return Fitted(classifier.fit(table[rows], classes), columns, table)


class PeriodLearner:
    """This learner cuts the texts into chunks once, and then fits models to any of the texts."""

    def __init__(self, texts: Sequence[Text], options: Options, periods: Sequence[Period]) -> None:
        self._options = options
        self.chunks = Chunks([text.body for text in texts], options.language, options.chunk_sentences)
        # For each chunk: the number of its period, and its year.
        self.classes = periods_of(texts, periods)[self.chunks.sources]
        self._dates = np.array([text.year for text in texts])[self.chunks.sources]

    def placed_chunks(self, rows: np.ndarray) -> np.ndarray:
        """Return the numbers of those chunks of these texts that lie within a period."""
        placed = np.flatnonzero(np.isin(self.chunks.sources, rows) & (self.classes >= 0))
        if len(np.unique(self.classes[placed])) < 2:
            raise UserError("too little to learn from: it takes words from two periods")
        return placed

    def fit(self, rows: np.ndarray, groups: np.ndarray) -> PeriodModel:
        """Fit a model to the texts with these numbers. It holds nothing out, so `groups` is not used."""
        options = self._options
        placed = self.placed_chunks(rows)
        classes, class_of_chunk = np.unique(self.classes[placed], return_inverse=True)
        classifier, columns, _ = fit_classifier(
            options.method, self.chunks, placed, class_of_chunk, options.seed
        )
        words = [self.chunks.words[column] for column in columns]
        centres = mean_dates(class_of_chunk, self._dates[placed])
        common_fields = (words, options.language, options.chunk_sentences, classes, centres)
        if options.method == "bayes":
            return BayesModel(*common_fields, classifier.class_log_prior_, classifier.feature_log_prob_)

        trees = [estimator.tree_ for estimator in classifier.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        return ForestModel(
            *common_fields,
            roots=roots,
            children=np.concatenate(
                [_children(tree) + root for tree, root in zip(trees, roots, strict=True)]
            ),
            # A leaf's feature is negative, and any other serves as well.
            features=np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            shares=np.concatenate([tree.value[:, 0] for tree in trees]),
        )


def _children(tree: Any) -> np.ndarray:
    """Return each node's left and right child, and for a leaf itself twice."""
    children = np.column_stack([tree.children_left, tree.children_right])
    return np.where(children < 0, np.arange(tree.node_count)[:, None], children)
