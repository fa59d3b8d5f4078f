"""The default method: a weighted mean of sentence encoders' cosines."""

from collections.abc import Collection, Sequence

import numpy as np
import regex

from xllexeme.common.progress import progress
from xllexeme.similarity.options import UNKNOWN_SCRIPTS
from xllexeme.similarity.scorer import Columns, Numbered, Scorer
from xllexeme.similarity.sentence_encoder import SentenceEncoder

_UNKNOWN_LETTER = regex.compile("[" + "".join(rf"\p{{{script}}}" for script in UNKNOWN_SCRIPTS) + "]")


class EncoderScorer(Scorer):
    """This scorer averages cosines. The encoders named in `narrow` leave `UNKNOWN_SCRIPTS` to the others."""

    def __init__(
        self, encoders: Sequence[SentenceEncoder], weights: Sequence[float], narrow: Collection[str] = ()
    ) -> None:
        self.name = "encoder"
        self.encoders = encoders
        self._weights = weights
        self._narrow = narrow

    def _compare(self, sides: Numbered, crossed: bool) -> Columns:
        is_familiar = np.array([_is_familiar(text) for text in sides.texts])
        firsts = sides.firsts[:, None] if crossed else sides.firsts
        are_both_familiar = is_familiar[firsts] & is_familiar[sides.seconds]
        total = np.zeros(are_both_familiar.shape)
        total_weight = np.zeros_like(total)
        for encoder, weight in zip(self.encoders, self._weights, strict=True):
            is_judged = are_both_familiar if encoder.name in self._narrow else np.full(total.shape, True)
            if is_judged.any():
                weights = np.where(is_judged, weight, 0.0)
                total += weights * _cosines(encoder, sides, is_judged, crossed)
                total_weight += weights
        return {"score": (total / total_weight).clip(-1, 1)}


def _is_familiar(text: str) -> bool:
    """Tell whether less than a third of a text is in a script that the narrow encoders do not know."""
    return 3 * len(_UNKNOWN_LETTER.findall(text)) < len(text)


def _cosines(encoder: SentenceEncoder, sides: Numbered, is_judged: np.ndarray, crossed: bool) -> np.ndarray:
    """Return one encoder's cosines. Only the texts of the pairs that it judges are encoded."""
    texts, firsts, seconds = sides
    if crossed:
        wanted = np.union1d(firsts[is_judged.any(1)], seconds[is_judged.any(0)])
        vectors = _encode(encoder, texts, wanted)
        return vectors[firsts] @ vectors[seconds].T
    wanted = np.union1d(firsts[is_judged], seconds[is_judged])
    vectors = _encode(encoder, texts, wanted)
    return np.vecdot(vectors[firsts], vectors[seconds])


def _encode(encoder: SentenceEncoder, texts: list[str], wanted: np.ndarray) -> np.ndarray:
    """Return a row for every text, of zeros if it is not wanted."""
    done = 0
    with progress(f"encoding with {encoder.name}", len(wanted)) as update:

        def advance(windows: int) -> None:
            nonlocal done
            done = min(done + windows, len(wanted))
            update(done)

        found = encoder.encode([texts[number] for number in wanted], advance)
    vectors = np.zeros((len(texts), found.shape[1]), found.dtype)
    vectors[wanted] = found
    return vectors
