"""Scorers against people's ratings, and at finding translations."""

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
_FIGURES = ("map", "mrr", "p_at_1", "spearman", "low", "high")


def evaluate(datasets: Sequence[Dataset], scorers: Sequence[Scorer]) -> list[dict[str, Any]]:
    for dataset in datasets:
        if not dataset.is_rated and not 1 < len(dataset.pairs) <= MOST_RETRIEVED:
            raise UserError(f"retrieval takes 2 to {MOST_RETRIEVED:,} pairs, not {len(dataset.pairs):,}")
    rows = [
        {"data": dataset.name, "method": scorer.name, "pairs": len(dataset.pairs)}
        | (_agreement if dataset.is_rated else _retrieval)(dataset, scorer)
        for dataset in datasets
        for scorer in scorers
    ]
    shown = [name for name in _FIGURES if any(name in row for row in rows)]
    return [row | {name: row.pop(name, None) for name in shown} for row in rows]


def ranking_figures(scores: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """MAP, MRR and P@1 over the rows. A tie counts against the right answer, and NaN ranks last."""
    figures = []
    for own, right in zip(np.nan_to_num(scores, nan=-np.inf), relevant, strict=True):
        found = np.arange(1, right.sum() + 1)
        ranks = found + (own[~right] >= np.sort(own[right])[::-1, None]).sum(1)
        figures.append([(found / ranks).mean(), 1 / ranks[0], ranks[0] == 1])
    return np.mean(figures, axis=0)


def _retrieval(dataset: Dataset, scorer: Scorer) -> dict[str, float]:
    """The mean of both directions. A sentence that is listed twice is one query with two right answers."""
    firsts, rows, _ = numbered([pair.first for pair in dataset.pairs], [])
    seconds, columns, _ = numbered([pair.second for pair in dataset.pairs], [])
    scores = scorer.matrix(firsts, seconds)
    relevant = np.zeros(scores.shape, bool)
    relevant[rows, columns] = True
    figures = (ranking_figures(scores, relevant) + ranking_figures(scores.T, relevant.T)) / 2
    return dict(zip(_FIGURES[:3], figures.tolist(), strict=True))


def _agreement(dataset: Dataset, scorer: Scorer) -> dict[str, Any]:
    scores = np.nan_to_num(scorer.score((pair.first, pair.second) for pair in dataset.pairs), nan=-np.inf)
    ratings = [pair.rating or 0.0 for pair in dataset.pairs]
    if len(scores) > _MOST_RESAMPLED:
        return {"spearman": float(spearmanr(scores, ratings).statistic)}
    gold, given = ({str(n): value for n, value in enumerate(side)} for side in (ratings, scores.tolist()))
    found = correlate(gold, [given])
    return {"spearman": found.spearman, "low": found.low, "high": found.high}
