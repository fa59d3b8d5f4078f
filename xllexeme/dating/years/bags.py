"""Count a text's words in a way that means the same for a page and for a book."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from xllexeme.dating.arrays import for_each_cell, with_cells

PAGE_WORDS = 250
_BATCH_WORDS = 1 << 20
# A word counts in full up to this many times its usual rate.
_BURST = 3


class Bags(NamedTuple):
    """Bags have, by text and word, the number of pages that it occurs on; and each text's length in words."""

    pages: sparse.csr_array
    lengths: np.ndarray

    def take(self, rows: np.ndarray) -> "Bags":
        """Keep only these texts, in this order."""
        return Bags(self.pages[rows], self.lengths[rows])

    def of_words(self, columns: np.ndarray | slice) -> "Bags":
        """Keep only these words' columns. The lengths still count all words."""
        return Bags(self.pages[:, columns], self.lengths)


def stacked(parts: Sequence[Bags]) -> Bags:
    """Join the texts of several bags that have the same words."""
    pages = sparse.vstack([part.pages for part in parts], "csr")
    return Bags(pages, np.concatenate([part.lengths for part in parts]))


def bags_of(texts: Sequence[np.ndarray], words: int) -> Bags:
    """Count the pages of each word, in texts that are coded as numbers below `words`."""
    batch_of_text = np.cumsum([len(text) for text in texts]) // _BATCH_WORDS
    cuts = np.flatnonzero(np.diff(batch_of_text)) + 1
    return stacked([_count(texts[start:stop], words) for start, stop in pairwise([0, *cuts, len(texts)])])


def page_counts(lengths: np.ndarray) -> np.ndarray:
    """Return the number of pages, at least one, that texts of these lengths are cut into."""
    return np.maximum(np.round(lengths / PAGE_WORDS), 1).astype(np.int64)


def damped(pages: sparse.csr_array, rates: np.ndarray) -> sparse.csr_array:
    """Cap the counts, so that a word far above its usual rate, such as a hero's name, outvotes no others."""
    expected = for_each_cell(pages.sum(axis=1), pages) * rates[pages.indices]
    return with_cells(pages, np.minimum(pages.data, _BURST * expected + np.sqrt(pages.data)))


def voices_by_word(counts: sparse.csr_array, voices: np.ndarray) -> np.ndarray:
    """Sum for each word the voices of the rows that have it."""
    return np.bincount(counts.indices, for_each_cell(voices, counts), counts.shape[1])


def _count(texts: Sequence[np.ndarray], words: int) -> Bags:
    lengths = np.array([len(text) for text in texts])
    pages_by_text = page_counts(lengths)
    # Each word gets one key whose bits are its text, its number and its page, so one sort does all counting.
    page_bits = int(pages_by_text.max()).bit_length()
    word_bits = words.bit_length()
    parts = [np.empty(0, np.int64)]
    for row, (text, page_count) in enumerate(zip(texts, pages_by_text, strict=True)):
        if len(text):
            cell_of_word = (row << word_bits) + text.astype(np.int64)
            page_of_word = np.arange(len(text)) * page_count // len(text)
            parts.append((cell_of_word << page_bits) + page_of_word)
    keys = np.concatenate(parts)
    keys.sort()

    # A cell is a text and a word. It comes once for each page that has the word.
    cell_of_page = keys[np.diff(keys, prepend=-1) > 0] >> page_bits
    starts = np.flatnonzero(np.diff(cell_of_page, prepend=-1))
    cells = cell_of_page[starts]
    pages = np.diff(starts, append=len(cell_of_page)).astype(np.float32)

    row_starts = np.searchsorted(cells >> word_bits, np.arange(len(texts) + 1)).astype(np.int32)
    word_mask = (1 << word_bits) - 1
    columns = (cells & word_mask).astype(np.int32)
    return Bags(sparse.csr_array((pages, columns, row_starts), shape=(len(texts), words)), lengths)
