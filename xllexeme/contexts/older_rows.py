"""Documents from rows of before version 0.3, which hold only sentences, their offsets and their words."""

import re
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from xllexeme.archive.documents import Document, Token
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.layouts import semeval_corpus
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.tokens import ANY_OF

_TAGGED_FORMATS = ("conllu", "vertical")
_PLAIN_FORMATS = ("text", "jsonl", "json", "table", "parquet")
_TAGGED_WORD = re.compile(r"(.+?)_(?P<tag>[^a-z]+)")


class _Row(NamedTuple):
    offset: int
    text: str
    words: list[str]
    forms: list[str]
    starts: list[int]


def fill_from_older_rows(document: Document, file: str, sentences: pa.Table, earlier: Analysis) -> None:
    """Give a document its text, sentences and tokens, as well as rows analysed under `earlier` allow."""
    rows = [_Row(**row) for row in sentences.select(list(_Row._fields)).to_pylist()]
    pieces = []
    end = 0
    for row in rows:
        # A sentence ended at each gap, and line breaks keep it so.
        gap = row.offset - end
        pieces += [("\n" * min(gap, 2)).ljust(gap), row.text]
        end = row.offset + len(row.text)
    document.text = "".join(pieces)
    if _was_tagged(document, file, rows, earlier):
        document.tokens = [token for row in rows for token in _tokens_from_words(row, earlier)]
    if document.tokens is not None or semeval_corpus(file) or semeval_corpus(document.id.partition("#")[0]):
        document.sentences = [(row.offset, row.offset + len(row.text)) for row in rows]


def _was_tagged(document: Document, file: str, rows: list[_Row], earlier: Analysis) -> bool:
    format = kind_of(file).format
    if earlier.pos or earlier.match == "lemma-pos" or format in _TAGGED_FORMATS:
        return True
    # A WUG table marks one word in each row.
    if "lemma" in document.metadata and sum(len(row.words) for row in rows) == 1:
        return True
    if format in _PLAIN_FORMATS:
        return False
    # XML and containers hold either kind. A file's own lemmas show where they differ from ours.
    pairs = {pair for row in rows for pair in zip(row.forms, row.words, strict=True)}
    former = replace(earlier, former_rules=True)
    for form, stored in pairs:
        word, language = split_language(stored, earlier.language)
        if word != former.lexicon(language).word(form):
            return True
    return False


def _tokens_from_words(row: _Row, earlier: Analysis) -> list[Token]:
    tokens = []
    for stored, form, start in zip(row.words, row.forms, row.starts, strict=True):
        lemma, _ = split_language(stored, earlier.language)
        tag = ANY_OF.join(earlier.pos)
        tagged = _TAGGED_WORD.fullmatch(lemma)
        if tagged and tagged["tag"].isupper():
            lemma, tag = tagged.groups()
        if earlier.match == "form":
            lemma = ""
        begin = row.offset + start
        tokens.append(Token(begin, begin + len(form), lemma, tag))
    return tokens
