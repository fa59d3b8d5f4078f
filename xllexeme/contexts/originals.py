"""The columns that keep what a document holds beside its sentences, so that it can be restored."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Document, Token
from xllexeme.contexts.characters import Text
from xllexeme.contexts.placing import document_offsets
from xllexeme.contexts.reading import SEPARATOR
from xllexeme.contexts.sentences import Span
from xllexeme.contexts.tokens import Places

MARKED_SENTENCE_COLUMNS = ("marked_starts", "marked_ends")
MARKED_TOKEN_COLUMNS = ("token_starts", "token_ends", "token_lemmas", "token_tags")


def original_columns(
    documents: Sequence[Document], original: Text, sentences: Places, bounds: list[int]
) -> dict[str, Any]:
    """Return the text around each sentence, and the sentences and tokens that its file marks there."""
    offsets = document_offsets(documents)
    starts = sentences.original_starts
    ends = sentences.original_ends
    leading_starts = np.roll(ends, 1)
    leading_starts[bounds[:-1]] = offsets[:-1]
    trailing_ends = ends.copy()
    trailing_ends[np.array(bounds[1:]) - 1] = offsets[1:] - len(SEPARATOR)
    columns = {
        "leading": original.substrings(leading_starts, starts),
        "trailing": original.substrings(ends, trailing_ends),
    }
    own_starts = starts - np.repeat(offsets[:-1], np.diff(bounds))
    by_document = [own_starts[first:stop] for first, stop in pairwise(bounds)]
    columns |= _marks(MARKED_SENTENCE_COLUMNS, [document.sentences for document in documents], by_document)
    return columns | _marks(MARKED_TOKEN_COLUMNS, [document.tokens for document in documents], by_document)


def _marks(
    names: tuple[str, ...], marks: Sequence[Sequence[Span | Token] | None], sentence_starts: list[np.ndarray]
) -> dict[str, Any]:
    """Return a column for each field of the documents' marks."""
    if all(of_document is None for of_document in marks):
        return dict.fromkeys(names, pa.nulls(sum(map(len, sentence_starts))))
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for of_document, starts in zip(marks, sentence_starts, strict=True):
        _add_marks(columns, names, of_document, starts.tolist())
    return columns


def _add_marks(
    columns: dict[str, list[Any]],
    names: tuple[str, ...],
    marks: Sequence[Span | Token] | None,
    starts: list[int],
) -> None:
    """Deal marks out to the sentences, in order, with a column a field. Offsets count from the sentence."""
    if marks is None:
        for name in names:
            columns[name] += [None] * len(starts)
        return
    dealt: list[list[tuple[Any, ...]]] = [[] for _ in starts]
    row = 0
    for start, end, *labels in marks:
        row = max(row, bisect_right(starts, start) - 1)
        dealt[row].append((start - starts[row], end - starts[row], *labels))
    for field, name in enumerate(names):
        for marks_of_sentence in dealt:
            columns[name].append([mark[field] for mark in marks_of_sentence])
