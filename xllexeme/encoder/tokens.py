"""The tokens of many texts as arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from xllexeme.encoder.windows import beginnings


class Tokens(NamedTuple):
    """Each text has `counts` tokens, laid end to end. `starts` and `ends` count code points in the text."""

    counts: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, encodings: Sequence[Encoding]) -> "Tokens":
        """Return a tokenizer's results as arrays."""
        counts = np.fromiter(map(len, encodings), np.int64)
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)
        spans = chain.from_iterable(encoding.offsets for encoding in encodings)
        offsets = np.fromiter(chain.from_iterable(spans), np.int64)
        return cls(counts, ids, offsets[::2], offsets[1::2])

    def touching(
        self, texts: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return for spans in these texts the tokens [first, stop) that they touch, counted in the text."""
        return self._search(self.ends, texts, starts, "right"), self._search(self.starts, texts, ends, "left")

    def _search(self, edges: np.ndarray, texts: np.ndarray, places: np.ndarray, side: str) -> np.ndarray:
        """Bisect for each place among the edges of its own text's tokens."""
        before = beginnings(self.counts)
        keys = np.repeat(np.arange(len(self.counts)) << 32, self.counts) + edges
        found = keys.searchsorted((texts << 32) + places, side) - before[texts]  # type: ignore[call-overload]
        # A normaliser can leave offsets out of order, and then the result depends on the way of searching.
        disordered = keys[1:][keys[1:] < keys[:-1]] >> 32
        if len(disordered):
            bisect = bisect_right if side == "right" else bisect_left
            for span in np.flatnonzero(np.isin(texts, disordered)):
                text = texts[span]
                found[span] = bisect(edges[before[text] : before[text] + self.counts[text]], places[span])
        return found
