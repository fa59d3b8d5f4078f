"""The columns that keep what a document holds beside its sentences, so that it can be restored."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from xllexeme.archive.documents import Document, Token
from xllexeme.contexts.sentences import Span

MARKED_SENTENCE_COLUMNS = ("marked_starts", "marked_ends")
MARKED_TOKEN_COLUMNS = ("token_starts", "token_ends", "token_lemmas", "token_tags")


def original_columns(documents: Sequence[Document], spans: list[list[Span]]) -> dict[str, list[Any]]:
    """Return the text around each sentence, and the sentences and tokens that its file marks there."""
    columns: dict[str, list[Any]] = {
        name: [] for name in ("leading", "trailing", *MARKED_SENTENCE_COLUMNS, *MARKED_TOKEN_COLUMNS)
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
        _add_marks(columns, MARKED_SENTENCE_COLUMNS, document.sentences, sentences)
        _add_marks(columns, MARKED_TOKEN_COLUMNS, document.tokens, sentences)
    return columns


def _add_marks(
    columns: dict[str, list[Any]],
    names: tuple[str, ...],
    marks: Sequence[Span | Token] | None,
    sentences: list[Span],
) -> None:
    """Deal marks out to the sentences, in order, with a column a field. Offsets count from the sentence."""
    if marks is None:
        for name in names:
            columns[name] += [None] * len(sentences)
        return
    starts = [start for start, _ in sentences]
    dealt: list[list[tuple[Any, ...]]] = [[] for _ in sentences]
    row = 0
    for start, end, *labels in marks:
        row = max(row, bisect_right(starts, start) - 1)
        dealt[row].append((start - starts[row], end - starts[row], *labels))
    for field, name in enumerate(names):
        for marks_of_sentence in dealt:
            columns[name].append([mark[field] for mark in marks_of_sentence])
