"""Where the sentences of a batch stand, in its reading and in its documents."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from xllexeme.archive.documents import Document
from xllexeme.contexts.characters import code_points
from xllexeme.contexts.layout.rewriting import Rewritten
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
    counts = [0]
    empty = []
    begin = 0
    for text, marks in zip(reading.text.split(SEPARATOR), marked, strict=True):
        found = bounded_spans(reading.text, marks) if marks else []
        spans += found or [(begin + start, begin + end) for start, end in reading_spans(text, language)]
        if len(spans) == counts[-1]:
            empty.append(len(spans))
            spans.append((begin, begin))
        counts.append(len(spans))
        begin += len(text) + 1
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    original_starts, original_ends = reading.to_original(starts, ends)
    # A document of nothing but layout keeps one row, with nothing to read.
    owners = np.searchsorted(counts, empty, "right") - 1
    original_starts[empty] = original_ends[empty] = np.array(offsets)[owners]
    if any(mark in original for mark in _EMPHASIS):
        _take_in_emphasis(original, original_starts, original_ends)
    original_starts[1:] = np.maximum(original_starts[1:], np.maximum.accumulate(original_ends)[:-1])
    original_ends = np.maximum(original_starts, original_ends)
    shifts = np.repeat(offsets[:-1], np.diff(counts))
    local = list(zip((original_starts - shifts).tolist(), (original_ends - shifts).tolist(), strict=True))
    by_document = [local[first:stop] for first, stop in pairwise(counts)]
    return Places(starts, ends, original_starts, original_ends), by_document


def _marked_in_reading(
    documents: Sequence[Document], offsets: list[int], reading: Rewritten
) -> list[list[Span]]:
    marks = [
        (offset + start, offset + end)
        for document, offset in zip(documents, offsets, strict=False)
        for start, end in document.sentences or ()
    ]
    starts, ends = reading.from_original(*np.array(marks, np.int64).reshape(-1, 2).T)
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    return [[next(spans) for _ in document.sentences or ()] for document in documents]


def _take_in_emphasis(text: str, starts: np.ndarray, ends: np.ndarray) -> None:
    """A quotation that opens or ends with an emphasised word keeps both of its marks."""
    codes = code_points(f" {text} ")
    marks = code_points(_EMPHASIS)
    for _ in range(_LONGEST_EMPHASIS):
        starts -= np.isin(codes[starts], marks)
        ends += np.isin(codes[ends + 1], marks)
