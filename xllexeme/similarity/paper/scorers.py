"""The scorers that compare words: the paper's method, its parts and its baselines."""

import numpy as np
from scipy.special import expit

from xllexeme.similarity.options import ORDERS
from xllexeme.similarity.paper import baselines, order
from xllexeme.similarity.paper.batches import Measure, Sentences
from xllexeme.similarity.paper.trained import Trained
from xllexeme.similarity.paper.words import WordReader
from xllexeme.similarity.scorer import Columns, Numbered, Scorer

MEASURES: dict[str, Measure] = {
    "dtw": order.time_warping,
    "position": order.position_encodings,
    "optimal": baselines.optimal,
    "greedy": baselines.greedy,
    "aggregated": baselines.aggregated,
}


class WordScorer(Scorer):
    """This scorer applies one of the `MEASURES`, which need no training."""

    def __init__(self, name: str, reader: WordReader) -> None:
        self.name = name
        self._reader = reader

    def _compare(self, sides: Numbered, crossed: bool) -> Columns:
        views = self._reader.read(sides.texts)
        sentences = views.ordered if self.name in ORDERS else views.content
        return {"score": _measure(sentences, MEASURES[self.name], sides, crossed)}


class PaperScorer(Scorer):
    """This scorer gives the CNN's score, fused with a measure of word order unless that is None."""

    def __init__(self, trained: Trained, reader: WordReader, order: str | None) -> None:
        self.name = f"paper ({order})" if order else "decomposition"
        self._trained = trained
        self._reader = reader
        self._order = order

    def _compare(self, sides: Numbered, crossed: bool) -> Columns:
        views = self._reader.read(sides.texts)
        semantic = expit(_measure(views.content, self._trained.network, sides, crossed))
        if self._order is None:
            return {"score": semantic}
        ordered = _measure(views.ordered, MEASURES[self._order], sides, crossed)
        semantic_weight, order_weight, bias = self._trained.fusion[self._order]
        fused = expit(semantic_weight * semantic + order_weight * ordered + bias)
        return {"score": fused, "semantic": semantic, "order": ordered}


def _measure(sentences: Sentences, measure: Measure, sides: Numbered, crossed: bool) -> np.ndarray:
    if crossed:
        return sentences.crossed(measure, sides.firsts, sides.seconds)
    return sentences.paired(measure, sides.firsts, sides.seconds)
