"""The tokens of many texts as arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from tokenizers import Encoding

from xllexeme.encoder.windows import beginnings, ranges

_Side = Literal["left", "right"]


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
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int32)
        spans = chain.from_iterable(encoding.offsets for encoding in encodings)
        offsets = np.fromiter(chain.from_iterable(spans), np.int32)
        return cls(counts, ids, offsets[::2], offsets[1::2])

    @classmethod
    def concatenated(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """Return the texts of all parts, one part after another."""
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def take(self, texts: np.ndarray) -> "Tokens":
        """Return the tokens of the texts with these numbers."""
        counts = self.counts[texts]
        places = ranges(beginnings(self.counts)[texts], counts)
        return Tokens(counts, self.ids[places], self.starts[places], self.ends[places])

    def joined(self, lengths: np.ndarray, edges: np.ndarray) -> "Tokens":
        """Join the texts between each two edges into one. `lengths` are the texts' code points."""
        characters_before = np.append(0, np.cumsum(lengths))
        places = characters_before[:-1] - np.repeat(characters_before[edges[:-1]], np.diff(edges))
        shifts = np.repeat(places, self.counts)
        counts = np.diff(np.append(0, np.cumsum(self.counts))[edges])
        return Tokens(counts, self.ids, self.starts + shifts, self.ends + shifts)

    def touching(
        self, texts: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return for spans in these texts the tokens [first, stop) that they touch, counted in the text."""
        return self._search(self.ends, texts, starts, "right"), self._search(self.starts, texts, ends, "left")

    def _search(self, edges: np.ndarray, texts: np.ndarray, places: np.ndarray, side: _Side) -> np.ndarray:
        """Bisect for each place among the edges of its own text's tokens."""
        before = beginnings(self.counts)
        keys = np.repeat(np.arange(len(self.counts)) << 32, self.counts) + edges
        found = keys.searchsorted((texts << 32) + places, side) - before[texts]
        # A normaliser can leave offsets out of order, and then the result depends on the way of searching.
        disordered = keys[1:][keys[1:] < keys[:-1]] >> 32
        if len(disordered):
            bisect = bisect_right if side == "right" else bisect_left
            for span in np.flatnonzero(np.isin(texts, disordered)):
                text = texts[span]
                found[span] = bisect(edges[before[text] : before[text] + self.counts[text]], places[span])
        return found
