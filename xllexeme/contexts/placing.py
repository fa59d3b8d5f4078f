"""Where the sentences of a batch stand, in its reading and in its documents."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from xllexeme.archive.documents import Document
from xllexeme.contexts.characters import code_points
from xllexeme.contexts.layout.rewriting import Rewritten, span_arrays
from xllexeme.contexts.reading import SEPARATOR
from xllexeme.contexts.sentences import Span, bounded_spans
from xllexeme.contexts.splitting import reading_spans
from xllexeme.contexts.tokens import Places

_EMPHASIS = "*_`"
_LONGEST_EMPHASIS = 3


def place_sentences(
    documents: Sequence[Document], original: str, reading: Rewritten, language: str
) -> tuple[Places, list[list[Span]]]:
    """Return the sentences of all documents, and for each document their spans in its own text."""
    offsets = np.cumsum([0, *(len(document.text) + 1 for document in documents)]).tolist()
    marked = _marked_in_reading(documents, offsets, reading)
    spans: list[Span] = []
    # The row at which each document's sentences begin, and last the number of all rows.
    bounds = [0]
    # A document of nothing but layout keeps one row, with nothing to read. This gives its offset by its row.
    empty: dict[int, int] = {}
    begin = 0
    for number, text in enumerate(reading.text.split(SEPARATOR)):
        found = bounded_spans(reading.text, marked[number])
        if not found:
            found = [(begin + start, begin + end) for start, end in reading_spans(text, language)]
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

    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    local = list(zip((original_starts - shifts).tolist(), (original_ends - shifts).tolist(), strict=True))
    by_document = [local[first:stop] for first, stop in pairwise(bounds)]
    return Places(starts, ends, original_starts, original_ends), by_document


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
    codes = code_points(f" {text} ")
    marks = code_points(_EMPHASIS)
    for _ in range(_LONGEST_EMPHASIS):
        starts -= np.isin(codes[starts], marks)
        ends += np.isin(codes[ends + 1], marks)
