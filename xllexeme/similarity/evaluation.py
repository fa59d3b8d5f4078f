"""Measure scorers against people's ratings, and at finding translations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from xllexeme.common.correlation import correlate
from xllexeme.common.errors import UserError
from xllexeme.similarity.datasets import Dataset
from xllexeme.similarity.scorer import Scorer, numbered

# Retrieval scores every sentence of one side with every sentence of the other.
MOST_RETRIEVED = 10_000
# The bootstrap holds all its resamples at once, and beyond this the interval is very narrow anyway.
_MOST_RESAMPLED = 6000
_RETRIEVAL_FIGURES = ("map", "mrr", "p_at_1")
_FIGURES = (*_RETRIEVAL_FIGURES, "spearman", "low", "high")


def evaluate(datasets: Sequence[Dataset], scorers: Sequence[Scorer]) -> list[dict[str, Any]]:
    """Return a row for each data set and scorer, with None for a figure that only other rows have."""
    for dataset in datasets:
        if not dataset.is_rated and not 1 < len(dataset.pairs) <= MOST_RETRIEVED:
            raise UserError(f"retrieval takes 2 to {MOST_RETRIEVED:,} pairs, not {len(dataset.pairs):,}")
    rows = []
    for dataset in datasets:
        for scorer in scorers:
            figures = _agreement(dataset, scorer) if dataset.is_rated else _retrieval(dataset, scorer)
            rows.append({"data": dataset.name, "method": scorer.name, "pairs": len(dataset.pairs), **figures})
    shown = [name for name in _FIGURES if any(name in row for row in rows)]
    columns = ["data", "method", "pairs", *shown]
    return [{name: row.get(name) for name in columns} for row in rows]


def ranking_figures(scores: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """Return MAP, MRR and P@1 over the rows. A tie counts against the right answer, and NaN ranks last."""
    figures = []
    for row, is_right in zip(np.nan_to_num(scores, nan=-np.inf), relevant, strict=True):
        right_scores = np.sort(row[is_right])[::-1]
        right_so_far = np.arange(1, len(right_scores) + 1)
        wrong_ahead = (row[~is_right] >= right_scores[:, None]).sum(1)
        ranks = right_so_far + wrong_ahead
        figures.append([(right_so_far / ranks).mean(), 1 / ranks[0], ranks[0] == 1])
    return np.mean(figures, axis=0)


def _retrieval(dataset: Dataset, scorer: Scorer) -> dict[str, float | None]:
    """Average both directions. A sentence that is listed twice is one query with two right answers."""
    firsts, rows, _ = numbered([pair.first for pair in dataset.pairs], [])
    seconds, columns, _ = numbered([pair.second for pair in dataset.pairs], [])
    scores = scorer.matrix(firsts, seconds)
    relevant = np.zeros(scores.shape, bool)
    relevant[rows, columns] = True
    figures = (ranking_figures(scores, relevant) + ranking_figures(scores.T, relevant.T)) / 2
    return dict(zip(_RETRIEVAL_FIGURES, figures.tolist(), strict=True))


def _agreement(dataset: Dataset, scorer: Scorer) -> dict[str, float | None]:
    scores = scorer.score((pair.first, pair.second) for pair in dataset.pairs)
    scores = np.nan_to_num(scores, nan=-np.inf)
    ratings = [pair.rating or 0.0 for pair in dataset.pairs]
    if len(scores) > _MOST_RESAMPLED:
        return {"spearman": float(spearmanr(scores, ratings).statistic)}
    found = correlate(_by_number(ratings), [_by_number(scores.tolist())])
    return {"spearman": found.spearman, "low": found.low, "high": found.high}


def _by_number(values: list[float]) -> dict[str, float]:
    return {str(number): value for number, value in enumerate(values)}
