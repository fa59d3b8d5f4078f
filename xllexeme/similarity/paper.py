"""The scorers that compare words: the paper's method, its parts and its baselines."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from scipy.special import expit

from xllexeme.common.errors import UserError, first_line
from xllexeme.similarity import baselines, order
from xllexeme.similarity.batches import Measure, Sentences
from xllexeme.similarity.decomposition import DecompositionNetwork
from xllexeme.similarity.options import ORDERS
from xllexeme.similarity.scorer import Columns, Scorer
from xllexeme.similarity.words import WordReader

FORMAT = 1
_SETTINGS, _WEIGHTS = "similarity.json", "network.safetensors"
MEASURES: dict[str, Measure] = {
    "dtw": order.time_warping,
    "position": order.position_encodings,
    "optimal": baselines.optimal,
    "greedy": baselines.greedy,
    "aggregated": baselines.aggregated,
}


@dataclass
class Trained:
    """What `similarity train` learned, and from words read in what way."""

    network: DecompositionNetwork
    fusion: dict[str, list[float]]
    space: dict[str, Any]
    width: int
    keep_function_words: bool
    senses: bool

    def save(self, folder: Path) -> None:
        settings = {name: value for name, value in asdict(self).items() if name != "network"}
        (folder / _SETTINGS).write_text(json.dumps({"format": FORMAT, **settings}, indent=2) + "\n")
        save_file(self.network.state_dict(), folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> "Trained":
        if not (folder / _SETTINGS).is_file():
            raise UserError(f"{folder} has no {_SETTINGS}: give --trained what `similarity train` wrote")
        try:
            settings = json.loads((folder / _SETTINGS).read_bytes())
            if (found := settings.pop("format")) != FORMAT:
                raise ValueError(f"it has format {found}, and this release reads {FORMAT}")
            network = DecompositionNetwork(settings["width"])
            network.load_state_dict(load_file(folder / _WEIGHTS))
            return cls(network.eval(), **settings)
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            RuntimeError,
            SafetensorError,
        ) as error:
            raise UserError(f"cannot load {folder}: {first_line(error)}") from error


class WordScorer(Scorer):
    """One of the measures that need no training."""

    def __init__(self, name: str, reader: WordReader) -> None:
        self.name, self._reader = name, reader

    def _compare(self, texts: list[str], firsts: np.ndarray, seconds: np.ndarray, crossed: bool) -> Columns:
        reading = self._reader.read(texts)
        sentences = reading.ordered if self.name in ORDERS else reading.content
        return {"score": _measured(sentences, MEASURES[self.name], firsts, seconds, crossed)}


class PaperScorer(Scorer):
    """The CNN's score, fused with a measure of word order unless that is None."""

    def __init__(self, trained: Trained, reader: WordReader, order: str | None) -> None:
        self.name = f"paper ({order})" if order else "decomposition"
        self._trained, self._reader, self._order = trained, reader, order

    def _compare(self, texts: list[str], firsts: np.ndarray, seconds: np.ndarray, crossed: bool) -> Columns:
        reading = self._reader.read(texts)
        semantic = expit(_measured(reading.content, self._trained.network, firsts, seconds, crossed))
        if self._order is None:
            return {"score": semantic}
        ordered = _measured(reading.ordered, MEASURES[self._order], firsts, seconds, crossed)
        of_semantic, of_order, bias = self._trained.fusion[self._order]
        fused = expit(of_semantic * semantic + of_order * ordered + bias)
        return {"score": fused, "semantic": semantic, "order": ordered}


def _measured(
    sentences: Sentences, measure: Measure, firsts: np.ndarray, seconds: np.ndarray, crossed: bool
) -> np.ndarray:
    return (sentences.crossed if crossed else sentences.paired)(measure, firsts, seconds)
