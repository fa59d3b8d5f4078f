"""Stored rows back to the documents that they were made from."""

import re
from typing import Any

import pyarrow as pa

from xllexeme.archive.documents import Date, Document, Token
from xllexeme.archive.io.kinds import kind_of
from xllexeme.archive.listing.layouts import semeval_corpus
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.originals import SENTENCE_COLUMNS, TOKEN_COLUMNS
from xllexeme.contexts.tokens import ANY_OF

_Row = dict[str, Any]
_TAGGED_FORMATS = ("conllu", "vertical")
_PLAIN_FORMATS = ("text", "jsonl", "json", "table", "parquet")
_TAGGED_WORD = re.compile(r"(.+?)_([^a-z]+)")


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
            _estimate(document, described["file"] or "", rows.to_pylist(), earlier or Analysis())
        elif len(rows):
            _fill(document, rows)
        restored.append(document)
    return restored


def _fill(document: Document, rows: pa.Table) -> None:
    pieces = zip(*(rows[name].to_pylist() for name in ("leading", "text", "trailing")), strict=True)
    document.text = "".join(map("".join, pieces))
    if not rows["marked_starts"].null_count:
        document.sentences = [(start, end) for start, end in _marks(rows, SENTENCE_COLUMNS)]
    if not rows["token_starts"].null_count:
        document.tokens = [Token(*fields) for fields in _marks(rows, TOKEN_COLUMNS)]


def _marks(rows: pa.Table, names: tuple[str, ...]) -> list[tuple[Any, ...]]:
    columns = (rows[name].to_pylist() for name in ("offset", *names))
    return [
        (offset + start, offset + end, *labels)
        for offset, *lists in zip(*columns, strict=True)
        for start, end, *labels in zip(*lists, strict=True)
    ]


def _estimate(document: Document, file: str, rows: list[_Row], earlier: Analysis) -> None:
    """Fill in a document from rows that hold only sentences, their offsets and their words."""
    pieces = []
    end = 0
    for row in rows:
        # A sentence ended at each gap, and line breaks keep it so.
        gap = row["offset"] - end
        pieces += [("\n" * min(gap, 2)).ljust(gap), row["text"]]
        end = row["offset"] + len(row["text"])
    document.text = "".join(pieces)
    if _was_tagged(document, file, rows, earlier):
        document.tokens = [token for row in rows for token in _tokens_from_words(row, earlier)]
    if document.tokens is not None or semeval_corpus(file) or semeval_corpus(document.id.partition("#")[0]):
        document.sentences = [(row["offset"], row["offset"] + len(row["text"])) for row in rows]


def _was_tagged(document: Document, file: str, rows: list[_Row], earlier: Analysis) -> bool:
    kind = kind_of(file).format
    if earlier.pos or earlier.match == "lemma-pos" or kind in _TAGGED_FORMATS:
        return True
    # A WUG table marks one word in each row.
    if "lemma" in document.metadata and sum(len(row["words"]) for row in rows) == 1:
        return True
    if kind in _PLAIN_FORMATS:
        return False
    # XML and containers hold either kind. A file's own lemmas show where they differ from ours.
    pairs = {pair for row in rows for pair in zip(row["forms"], row["words"], strict=True)}
    for form, stored in pairs:
        word, language = split_language(stored, earlier.language)
        if word != earlier.lexicon(language).word(form):
            return True
    return False


def _tokens_from_words(row: _Row, earlier: Analysis) -> list[Token]:
    tokens = []
    for stored, form, start in zip(row["words"], row["forms"], row["starts"], strict=True):
        lemma = split_language(stored, earlier.language)[0]
        tag = ANY_OF.join(earlier.pos)
        if (tagged := _TAGGED_WORD.fullmatch(lemma)) and tagged[2].isupper():
            lemma, tag = tagged.groups()
        begin = row["offset"] + start
        tokens.append(Token(begin, begin + len(form), "" if earlier.match == "form" else lemma, tag))
    return tokens
