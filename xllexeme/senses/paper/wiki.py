"""The text of synsets' Wikipedia articles, from the user's files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xllexeme.archive.metadata.fields import TEXT
from xllexeme.common.errors import UserError
from xllexeme.contexts.sentences import sentence_spans
from xllexeme.senses.inputs.files import File, Record, cell
from xllexeme.senses.wordnet import WordNet

_SYNSET_COLUMNS = ("synset", "sense", "sensekey", "offset", "synsetoffset")
# The mapping of Fernando and Stevenson (2012): offset, lemma, and page#title#score.
_MAPPED = re.compile(r"(?P<synset>\d+)\t[^\t]*\t\d+#(?P<title>.*)#[^#]*")


class _Row(NamedTuple):
    """At least two of a synset, an article's title and its text."""

    synset: int | None
    title: str
    text: str


def read_articles(paths: Sequence[str], encoding: str, wordnet: WordNet) -> dict[int, list[str]]:
    """Return each synset's sentences. A row gives a synset its text or its title, or a title its text."""
    passages: dict[int, list[str]] = defaultdict(list)
    synsets_by_title = defaultdict(list)
    texts_by_title = defaultdict(list)
    for path in paths:
        for row in _rows(path, encoding, wordnet):
            if row.synset is None:
                texts_by_title[row.title].append(row.text)
            else:
                passages[row.synset] += [passage for passage in (row.title, row.text) if passage]
                synsets_by_title[row.title].append(row.synset)
    if texts_by_title and not any(title in synsets_by_title for title in texts_by_title):
        raise UserError("--wiki: no article's title is mapped to a synset: add a file of synsets and titles")
    for title, synsets in synsets_by_title.items():
        for synset in synsets:
            passages[synset] += texts_by_title.get(title, [])
    return {synset: _sentences(texts) for synset, texts in passages.items()}


def _rows(path: str, encoding: str, wordnet: WordNet) -> Iterator[_Row]:
    for number, record in enumerate(_records(File(path, encoding)), 1):
        name = cell(record, _SYNSET_COLUMNS)
        title = cell(record, ("title",)).replace("_", " ")
        text = cell(record, TEXT)
        if [name, title, text].count("") > 1:
            raise UserError(f"{path}: row {number} needs two of synset, title and text")
        synset = wordnet.find(name) if name else None
        if name and synset is None:
            raise UserError(f"{path}: row {number}: {name[:40]!r} is no sense key or offset of this WordNet")
        yield _Row(synset, title, text)


def _records(file: File) -> list[Record]:
    first_line, _, _ = file.head.lstrip().partition("\n")
    if _MAPPED.fullmatch(first_line):
        matches = [_MAPPED.fullmatch(line.strip()) for line in file.lines if line.strip()]
        return [found.groupdict() if found else {} for found in matches]
    records = file.records((*_SYNSET_COLUMNS, "title"), TEXT)
    if not records:
        raise UserError(f"{file.path}: needs rows under a header with two of synset, title and text")
    return records


def _sentences(texts: list[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in sentence_spans(text, "en")]
