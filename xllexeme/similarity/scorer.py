"""What every method offers, and the default: a weighted mean of sentence encoders' cosines."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import regex

from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError
from xllexeme.common.progress import progress
from xllexeme.similarity.options import UNKNOWN_SCRIPTS
from xllexeme.similarity.sentences import SentenceEncoder

Columns = dict[str, np.ndarray]
_PAIRS_AT_ONCE = 32768
_UNKNOWN = regex.compile("[" + "".join(rf"\p{{{script}}}" for script in UNKNOWN_SCRIPTS) + "]")


class Scorer(ABC):
    """Higher means more alike. A pair that a method can say nothing about gets NaN."""

    name: str

    def score(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """One score per pair, in order."""
        return self.columns(pairs)["score"]

    def columns(self, pairs: Iterable[tuple[str, str]]) -> Columns:
        """`score`, and the scores that it was fused from, if any."""
        pairs, chunks = list(pairs), []
        for number, pair in enumerate(pairs, 1):
            if isinstance(pair, str) or len(pair) != 2:
                raise UserError(f"pair {number} is not two sentences")
            _check(pair, f"pair {number}")
        for begin in range(0, len(pairs), _PAIRS_AT_ONCE):
            firsts, seconds = zip(*pairs[begin : begin + _PAIRS_AT_ONCE], strict=True)
            chunks.append(self._compare(*numbered(firsts, seconds), crossed=False))
        if not chunks:
            return {"score": np.empty(0)}
        return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}

    def matrix(self, firsts: Sequence[str], seconds: Sequence[str]) -> np.ndarray:
        """The score of every first sentence with every second."""
        _check(chain(firsts, seconds), "the list")
        return self._compare(*numbered(firsts, seconds), crossed=True)["score"]

    @abstractmethod
    def _compare(self, texts: list[str], firsts: np.ndarray, seconds: np.ndarray, crossed: bool) -> Columns:
        """`firsts` and `seconds` are places in `texts`, to be compared pair by pair or each with each."""


class EncoderScorer(Scorer):
    """A weighted mean of cosines. A pair in a script that an encoder does not know is left to the others."""

    def __init__(
        self, encoders: Sequence[SentenceEncoder], weights: Sequence[float], narrow: Collection[str] = ()
    ) -> None:
        """`narrow` names the encoders that do not know UNKNOWN_SCRIPTS."""
        self.name, self.encoders, self._weights, self._narrow = "encoder", encoders, weights, narrow

    def _compare(self, texts: list[str], firsts: np.ndarray, seconds: np.ndarray, crossed: bool) -> Columns:
        familiar = np.array([3 * len(_UNKNOWN.findall(text)) < len(text) for text in texts])
        left, right = (firsts[:, None] if crossed else firsts), seconds
        total = np.zeros(np.broadcast_shapes(left.shape, right.shape))
        weights = np.zeros_like(total)
        for encoder, weight in zip(self.encoders, self._weights, strict=True):
            counts = (familiar[left] & familiar[right]) | (encoder.name not in self._narrow)
            rows, columns = (counts.any(1), counts.any(0)) if crossed else (counts, counts)
            if counts.any():
                vectors = _encoded(encoder, texts, np.union1d(firsts[rows], seconds[columns]))
                a, b = vectors[firsts], vectors[seconds]
                total += weight * counts * (a @ b.T if crossed else np.vecdot(a, b))
                weights += weight * counts
        return {"score": (total / weights).clip(-1, 1)}


def _encoded(encoder: SentenceEncoder, texts: list[str], wanted: np.ndarray) -> np.ndarray:
    """A row for every text, of zeros if it is not wanted."""
    done = 0
    with progress(f"encoding with {encoder.name}", len(wanted)) as update:

        def advance(windows: int) -> None:
            nonlocal done
            update(done := min(done + windows, len(wanted)))

        found = encoder.encode([texts[number] for number in wanted], advance)
    vectors = np.zeros((len(texts), found.shape[1]), found.dtype)
    vectors[wanted] = found
    return vectors


def numbered(firsts: Sequence[str], seconds: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct texts, so that none is encoded twice, and each side's places among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(chain(firsts, seconds)))}
    left, right = (np.array([places[text] for text in side], np.int64) for side in (firsts, seconds))
    return list(places), left, right


def _check(texts: Iterable[str], place: str) -> None:
    for text in texts:
        if not (isinstance(text, str) and text.strip()):
            raise UserError(f"{place} has an empty sentence")
        check_text(place, text)
