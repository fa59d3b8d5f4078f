"""Stored rows back to the documents that they were made from."""

from typing import Any

import pyarrow as pa

from xllexeme.archive.documents import Date, Document, Token
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.older_rows import fill_from_older_rows
from xllexeme.contexts.originals import MARKED_SENTENCE_COLUMNS, MARKED_TOKEN_COLUMNS


def restore(documents: pa.Table, sentences: pa.Table, earlier: Analysis | None = None) -> list[Document]:
    """Return a document for each row of a part's documents, a blanked row included.

    Rows from before version 0.3 hold neither their white space nor their file's own tokens, and are restored
    as well as their words allow. It helps to know the `earlier` settings, under which they were analysed.
    """
    restored = []
    first = 0
    for described in documents.to_pylist():
        rows = sentences.slice(first, described["sentences"])
        first += described["sentences"]
        date = Date(described["date"], described["first_year"], described["last_year"])
        document = Document(described["id"], date, "", dict(described["metadata"] or ()), described["unit"])
        if rows["leading"].null_count:
            fill_from_older_rows(document, described["file"] or "", rows, earlier or Analysis())
        elif len(rows):
            _fill(document, rows)
        restored.append(document)
    return restored


def _fill(document: Document, rows: pa.Table) -> None:
    columns = [rows[name].to_pylist() for name in ("leading", "text", "trailing")]
    document.text = "".join(
        leading + text + trailing for leading, text, trailing in zip(*columns, strict=True)
    )
    if not rows["marked_starts"].null_count:
        document.sentences = [(start, end) for start, end in _marks(rows, MARKED_SENTENCE_COLUMNS)]
    if not rows["token_starts"].null_count:
        document.tokens = [Token(*fields) for fields in _marks(rows, MARKED_TOKEN_COLUMNS)]


def _marks(rows: pa.Table, names: tuple[str, ...]) -> list[tuple[Any, ...]]:
    """Gather the marks whose fields are in these columns, with offsets from the document's start."""
    columns = [rows[name].to_pylist() for name in names]
    marks = []
    for offset, *fields in zip(rows["offset"].to_pylist(), *columns, strict=True):
        for start, end, *labels in zip(*fields, strict=True):
            marks.append((offset + start, offset + end, *labels))
    return marks
