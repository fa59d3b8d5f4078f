"""Tokenising texts a chunk at a time, so that each distinct chunk is tokenised only once.

A chunk reaches from a separator, such as a space, or from the start of a text, up to the next separator.
"""

from collections.abc import Callable
from itertools import repeat
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.encoder.tokens import Tokens
from xllexeme.encoder.usages import text_bytes, texts_of_bytes
from xllexeme.encoder.windows import beginnings

# With their tokens, chunks of so many characters take about 25 MB.
_MOST_CHARACTERS_KEPT = 1_500_000
_CHUNKS_JOINED = 64

Tokenise = Callable[[list[str]], Tokens]


class ChunkCache:
    """This cache gives what `tokenise` gives for whole texts, if the tokenizer `stops_at_spaces`."""

    def __init__(self, tokenise: Tokenise, separators: bytes) -> None:
        self._separators = separators
        self._tokenise = tokenise
        self._lock = Lock()
        self._numbers: dict[str, int] = {}
        self._kept = Tokens.of([])
        self._characters = 0

    def tokens(self, texts: pa.LargeStringArray) -> Tokens:
        """Return the tokens of these texts."""
        content, edges = text_bytes(texts)
        is_cut = np.append(self._is_separator(content), True)
        is_cut[edges] = True
        cuts = np.flatnonzero(is_cut)
        chunks = pc.dictionary_encode(texts_of_bytes(content, cuts))
        numbers = chunks.indices.to_numpy().astype(np.int64)
        distinct, places = self._tokens_of_distinct(chunks.dictionary)
        lengths = pc.utf8_length(chunks.dictionary).to_numpy()
        return distinct.take(places[numbers]).joined(lengths[numbers], np.searchsorted(cuts, edges))

    def _is_separator(self, content: np.ndarray) -> np.ndarray:
        return np.any([content == separator for separator in self._separators], axis=0)

    def _tokens_of_distinct(self, chunks: pa.LargeStringArray) -> tuple[Tokens, np.ndarray]:
        """Return the chunks' tokens in some order, and the place of each chunk in that."""
        spellings = chunks.to_numpy(zero_copy_only=False)
        with self._lock:
            numbers = np.fromiter(map(self._numbers.get, spellings, repeat(-1)), np.int64)
            kept = self._kept
        is_new = numbers < 0
        content, edges = text_bytes(chunks)
        is_inner = self._is_separator(content[edges[:-1]])
        known = np.flatnonzero(~is_new)
        leading = np.flatnonzero(is_new & ~is_inner)
        inner = np.flatnonzero(is_new & is_inner)
        parts = [kept.take(numbers[known])]
        if is_new.any():
            parts.append(self._tokens_of_new(spellings[leading].tolist(), spellings[inner].tolist()))
        return Tokens.concatenated(parts), np.argsort(np.concatenate([known, leading, inner]))

    def _tokens_of_new(self, leading: list[str], inner: list[str]) -> Tokens:
        """Tokenise chunks and keep them. Those that begin a text go alone, since their place may matter."""
        # The tokenizer spends more on a text than on a word.
        groups = range(0, len(inner), _CHUNKS_JOINED)
        joined = ["".join(inner[first : first + _CHUNKS_JOINED]) for first in groups]
        chunks = leading + inner
        lengths = np.fromiter(map(len, chunks), np.int64)
        firsts = np.append(np.arange(len(leading)), len(leading) + np.array(groups, np.int64))
        tokens = _divided(self._tokenise(leading + joined), lengths, firsts)
        self._keep(chunks, tokens, int(lengths.sum()))
        return tokens

    def _keep(self, chunks: list[str], tokens: Tokens, characters: int) -> None:
        if characters > _MOST_CHARACTERS_KEPT:
            return
        with self._lock:
            if self._characters + characters > _MOST_CHARACTERS_KEPT:
                self._numbers = {}
                self._kept = Tokens.of([])
                self._characters = 0
            first = len(self._kept.counts)
            self._kept = Tokens.concatenated([self._kept, tokens])
            self._numbers.update(zip(chunks, range(first, first + len(chunks)), strict=True))
            self._characters += characters


def _divided(tokens: Tokens, lengths: np.ndarray, firsts: np.ndarray) -> Tokens:
    """Divide texts' tokens among chunks of these lengths. `firsts` are the chunks that begin a text."""
    places = beginnings(lengths)
    shifts = np.repeat(places[firsts], tokens.counts)
    lasts = np.repeat(np.append(firsts[1:], len(lengths)) - 1, tokens.counts)
    owners = np.minimum(np.searchsorted(places, tokens.starts + shifts, "right") - 1, lasts)
    shifts = (shifts - places[owners]).astype(np.int32)
    counts = np.bincount(owners, minlength=len(lengths))
    return Tokens(counts, tokens.ids, tokens.starts + shifts, tokens.ends + shifts)
