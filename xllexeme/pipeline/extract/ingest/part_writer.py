"""Documents, read from a file or restored from the store, to parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import pyarrow as pa

from xllexeme.archive.documents import Document
from xllexeme.common.columns import with_column
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.store.parts import Part, Parts

_BATCH_CHARACTERS = 1 << 20
_BATCHES_IN_PART = 24


class Filed(NamedTuple):
    """A document with its language, and those columns of its row that analysis does not give."""

    document: Document
    language: str
    columns: dict[str, Any]


@dataclass
class PartWriter:
    """It analyses a batch at a time, so that a part of any size needs little memory."""

    parts: Parts
    analysis: Analysis

    def write(self, documents: Iterable[Filed]) -> list[Part]:
        """Write as many parts as these documents fill."""
        batches = _batches(documents)
        return [self._write(chain([first], islice(batches, _BATCHES_IN_PART - 1))) for first in batches]

    def _write(self, batches: Iterator[list[Filed]]) -> Part:
        documents = []

        def sentences() -> Iterator[pa.Table]:
            for batch in batches:
                for (language, _), group in groupby(sorted(batch, key=_kind), _kind):
                    alike = list(group)
                    described, rows = analyse([filed.document for filed in alike], language, self.analysis)
                    for name in alike[0].columns:
                        values = pa.array([filed.columns[name] for filed in alike])
                        described = with_column(described, name, values)
                    documents.append(described)
                    yield rows

        written = self.parts.sentences.write(sentences())
        return Part(self.parts.documents.write(pa.concat_tables(documents), written.name), written)


def _batches(documents: Iterable[Filed]) -> Iterator[list[Filed]]:
    batch: list[Filed] = []
    size = 0
    for filed in documents:
        batch.append(filed)
        size += len(filed.document.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def _kind(filed: Filed) -> tuple[str, bool]:
    return filed.language, filed.document.tokens is None
