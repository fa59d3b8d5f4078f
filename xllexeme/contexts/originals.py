"""The columns that keep what a document holds beside its sentences, so that it can be restored."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from xllexeme.archive.documents import Document, Token
from xllexeme.contexts.sentences import Span

SENTENCE_COLUMNS = ("marked_starts", "marked_ends")
TOKEN_COLUMNS = ("token_starts", "token_ends", "token_lemmas", "token_tags")


def original_columns(documents: Sequence[Document], spans: list[list[Span]]) -> dict[str, list[Any]]:
    """Return the text around each sentence, and the sentences and tokens that its file marks there."""
    columns: dict[str, list[Any]] = {
        name: [] for name in ("leading", "trailing", *SENTENCE_COLUMNS, *TOKEN_COLUMNS)
    }
    for document, sentences in zip(documents, spans, strict=True):
        if not sentences:
            continue
        text = document.text
        end = 0
        for start, next_end in sentences:
            columns["leading"].append(text[end:start])
            end = next_end
        columns["trailing"] += [""] * (len(sentences) - 1) + [text[end:]]
        for names, marks in ((SENTENCE_COLUMNS, document.sentences), (TOKEN_COLUMNS, document.tokens)):
            for name, values in zip(names, _by_sentence(marks, sentences, len(names)), strict=True):
                columns[name] += values
    return columns


def _by_sentence(marks: Sequence[Span | Token] | None, sentences: list[Span], width: int) -> list[list[Any]]:
    """Deal marks out to the sentences, in their order, as columns. Offsets count from the sentence."""
    if marks is None:
        return [[None] * len(sentences)] * width
    starts = [start for start, _ in sentences]
    dealt: list[list[tuple[Any, ...]]] = [[] for _ in sentences]
    row = 0
    for start, end, *labels in marks:
        row = max(row, bisect_right(starts, start) - 1)
        dealt[row].append((start - starts[row], end - starts[row], *labels))
    return [[[mark[field] for mark in marks] for marks in dealt] for field in range(width)]
