"""What every method of scoring sentence pairs offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from xllexeme.common.checks import check_text
from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError

Columns = dict[str, np.ndarray]
_PAIRS_AT_ONCE = 32768


class Numbered(NamedTuple):
    """The two sides of a comparison are given as places in one list of distinct texts."""

    texts: list[str]
    firsts: np.ndarray
    seconds: np.ndarray


class Scorer(ABC):
    """A scorer rates sentences the higher the more alike they are, and gives NaN if it can say nothing."""

    name: str

    def score(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """Return one score for each pair, in order."""
        return self.columns(pairs)["score"]

    def columns(self, pairs: Iterable[tuple[str, str]]) -> Columns:
        """Return the column `score`, and those of the scores that it was fused from, if any."""
        pairs = list(pairs)
        for number, pair in enumerate(pairs, 1):
            if isinstance(pair, str) or len(pair) != 2:
                raise UserError(f"pair {number} is not two sentences")
            _check_sentences(pair, f"pair {number}")
        if not pairs:
            return {"score": np.empty(0)}
        parts = []
        for batch in batches(pairs, _PAIRS_AT_ONCE):
            firsts, seconds = zip(*batch, strict=True)
            parts.append(self._compare(numbered(firsts, seconds), crossed=False))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def matrix(self, firsts: Sequence[str], seconds: Sequence[str]) -> np.ndarray:
        """Return the score of every first sentence with every second."""
        _check_sentences(chain(firsts, seconds), "the list")
        return self._compare(numbered(firsts, seconds), crossed=True)["score"]

    @abstractmethod
    def _compare(self, sides: Numbered, crossed: bool) -> Columns:
        """Compare the two sides pair by pair or, if `crossed`, each sentence with each."""


def numbered(firsts: Sequence[str], seconds: Sequence[str]) -> Numbered:
    """List the distinct texts, so that none is encoded twice, and give each side's places among them."""
    texts = list(dict.fromkeys(chain(firsts, seconds)))
    places = {text: place for place, text in enumerate(texts)}
    return Numbered(
        texts,
        np.array([places[text] for text in firsts], np.int64),
        np.array([places[text] for text in seconds], np.int64),
    )


def _check_sentences(texts: Iterable[str], place: str) -> None:
    for text in texts:
        if not (isinstance(text, str) and text.strip()):
            raise UserError(f"{place} has an empty sentence")
        check_text(place, text)
