"""The paper's features: word frequencies in chunks of sentences, chosen by chi-squared."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from xllexeme.contexts.sentences import sentence_spans
from xllexeme.dating.arrays import summing
from xllexeme.dating.folds import renumbered
from xllexeme.dating.words import Coder, words_in

FEATURES = 10
PER_WORDS = 10_000


def cut(text: str, language: str, sentences: int) -> list[str]:
    """Cut chunks of so many sentences. What is left over joins the last, unless it is half a chunk."""
    starts = [start for start, _ in sentence_spans(text, language)]
    half_a_chunk = (sentences + 1) // 2
    cuts = starts[sentences : len(starts) - half_a_chunk + 1 : sentences]
    return [text[start:stop].strip() for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]


class Chunks:
    """Chunks have `counts` and `rates` by chunk and word, and in `sources` the number of each one's text."""

    def __init__(
        self, bodies: Sequence[str], language: str, sentences: int, vocabulary: Sequence[str] | None = None
    ) -> None:
        coder = Coder(vocabulary, words_in)
        sources = []
        columns = [np.empty(0, np.int32)]
        cells = [np.empty(0, np.int32)]
        row_starts = [0]
        for source, text in enumerate(bodies):
            for chunk in cut(text, language, sentences):
                words, counts = np.unique(coder.code(chunk), return_counts=True)
                if len(words):
                    sources.append(source)
                    columns.append(words)
                    cells.append(counts.astype(np.int32))
                    row_starts.append(row_starts[-1] + len(words))
        self.words = list(coder.numbers)
        self.sources = np.array(sources, int)
        # The last column has the words outside the vocabulary, which count only towards a chunk's length.
        shape = (len(sources), len(self.words) + 1)
        every = sparse.csr_array((np.concatenate(cells), np.concatenate(columns), row_starts), shape=shape)
        self.counts = every[:, :-1]
        self.rates = sparse.csr_array(self.counts * (PER_WORDS / every.sum(axis=1))[:, None])

    def best_words(self, rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return the columns whose rates differ most between the classes of these chunks."""
        classes = renumbered(classes)
        # Sparse throughout, since the control has a class for every document.
        observed = summing(classes, classes.max() + 1) @ self.rates[rows]
        totals = observed.sum(axis=0)
        shares = np.bincount(classes) / len(classes)
        chi_squared = (1 / shares) @ observed.power(2) / np.maximum(totals, 1e-30) - totals
        return np.argsort(-chi_squared, kind="stable")[:FEATURES]
