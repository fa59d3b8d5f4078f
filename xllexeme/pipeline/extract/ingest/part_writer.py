"""Documents, read from a file or restored from the store, to parts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

import pyarrow as pa

from xllexeme.archive.documents import Document
from xllexeme.common.columns import with_column
from xllexeme.common.sized_batches import sized_batches
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.store.parts import Part, Parts, with_days

_BATCH_CHARACTERS = 1 << 20
_BATCHES_IN_PART = 24


class FiledDocument(NamedTuple):
    """A filed document has its language, and those columns of its row that analysis does not give."""

    document: Document
    language: str
    columns: Mapping[str, object]


@dataclass
class PartWriter:
    """A part writer analyses a batch at a time, so that a part of any size needs little memory."""

    parts: Parts
    analysis: Analysis

    def write(self, documents: Iterable[FiledDocument]) -> list[Part]:
        """Write as many parts as these documents fill."""
        batches = sized_batches(documents, lambda filed: len(filed.document.text), _BATCH_CHARACTERS)
        written = []
        for first in batches:
            following = islice(batches, _BATCHES_IN_PART - 1)
            written.append(self._write_part(chain([first], following)))
        return written

    def _write_part(self, batches: Iterator[list[FiledDocument]]) -> Part:
        document_tables = []

        def sentence_tables() -> Iterator[pa.Table]:
            for batch in batches:
                for _, alike in groupby(sorted(batch, key=_kind), _kind):
                    documents, sentences = self._analyse(list(alike))
                    document_tables.append(documents)
                    yield sentences

        sentences_file = self.parts.sentences.write(sentence_tables())
        documents_file = self.parts.documents.write(pa.concat_tables(document_tables), sentences_file.name)
        return Part(documents_file, sentences_file)

    def _analyse(self, alike: list[FiledDocument]) -> tuple[pa.Table, pa.Table]:
        """Return the rows of the documents and sentences tables for documents of one kind."""
        documents, sentences = analyse([filed.document for filed in alike], alike[0].language, self.analysis)
        for name in alike[0].columns:
            documents = with_column(documents, name, pa.array([filed.columns[name] for filed in alike]))
        return with_days(documents), sentences


def _kind(filed: FiledDocument) -> tuple[str, bool]:
    return filed.language, filed.document.tokens is None
