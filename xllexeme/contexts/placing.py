"""Where the sentences of a batch stand, in its reading and in its documents."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from xllexeme.archive.documents import Document
from xllexeme.contexts.characters import ascii_codes, is_any_of
from xllexeme.contexts.layout.rewriting import Rewritten, span_arrays
from xllexeme.contexts.reading import SEPARATOR
from xllexeme.contexts.sentences import Span, bounded_spans
from xllexeme.contexts.splitting import reading_spans
from xllexeme.contexts.tokens import Places

_EMPHASIS = "*_`"
_LONGEST_EMPHASIS = 3


def place_sentences(
    documents: Sequence[Document], original: str, reading: Rewritten, language: str
) -> tuple[Places, list[int]]:
    """Return the sentences of all documents, the row at which each one's begin, and last all rows."""
    offsets = document_offsets(documents).tolist()
    marked = _marked_in_reading(documents, offsets, reading)
    spans: list[Span] = []
    bounds = [0]
    # A document of nothing but layout keeps one row, with nothing to read. This gives its offset by its row.
    empty: dict[int, int] = {}
    begin = 0
    for number, text in enumerate(reading.text.split(SEPARATOR)):
        found = bounded_spans(reading.text, marked[number])
        if not found:
            found = reading_spans(text, language, begin)
        if not found:
            empty[len(spans)] = offsets[number]
            found = [(begin, begin)]
        spans += found
        bounds.append(len(spans))
        begin += len(text) + 1

    starts, ends = span_arrays(spans)
    original_starts, original_ends = reading.to_original(starts, ends)
    for row, offset in empty.items():
        original_starts[row] = original_ends[row] = offset
    if any(mark in original for mark in _EMPHASIS):
        _take_in_emphasis(original, original_starts, original_ends)
    # No sentence may reach back into an earlier one.
    original_starts[1:] = np.maximum(original_starts[1:], np.maximum.accumulate(original_ends)[:-1])
    original_ends = np.maximum(original_starts, original_ends)
    return Places(starts, ends, original_starts, original_ends), bounds


def document_offsets(documents: Sequence[Document]) -> np.ndarray:
    """Return where each document starts in their joined texts, and last where a further one would."""
    return np.cumsum([0, *(len(document.text) + len(SEPARATOR) for document in documents)])


def _marked_in_reading(
    documents: Sequence[Document], offsets: list[int], reading: Rewritten
) -> list[list[Span]]:
    """Return, for each document, where in the reading the sentences stand that its file marks."""
    marks = [
        (offset + start, offset + end)
        for document, offset in zip(documents, offsets, strict=False)
        for start, end in document.sentences or ()
    ]
    starts, ends = reading.from_original(*span_arrays(marks))
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    return [list(islice(spans, len(document.sentences or ()))) for document in documents]


def _take_in_emphasis(text: str, starts: np.ndarray, ends: np.ndarray) -> None:
    """Widen spans in place, so that one that opens or ends with an emphasised word has both marks."""
    codes = ascii_codes(f" {text} ")
    for _ in range(_LONGEST_EMPHASIS):
        starts -= is_any_of(codes[starts], _EMPHASIS)
        ends += is_any_of(codes[ends + 1], _EMPHASIS)
