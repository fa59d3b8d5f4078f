"""Some sentences of a store with their documents, and the occurrences of words in them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

# The order of usages, which the postings' earliest ones follow too. `file` decides between exact copies.
EARLIEST_FIRST = ("last_day", "document", "document_key", "sentence", "start", "file")


class Excerpt(NamedTuple):
    """An excerpt has some sentences, each with its document's row in `owners` and its number in that."""

    documents: pa.Table
    sentences: pa.Table
    owners: np.ndarray
    numbers: np.ndarray

    @classmethod
    def of(cls, part: str, documents: pa.Table, sentences: pa.Table, rows: np.ndarray) -> "Excerpt":
        """Give the sentences in these rows of a part their owners, their `part` and `sentence_row`."""
        sizes = documents["sentences"].to_numpy()
        ends = np.cumsum(sizes)
        owners = np.searchsorted(ends, rows, "right")
        sentences = sentences.append_column("part", pa.repeat(part, len(rows)))
        sentences = sentences.append_column("sentence_row", [rows.astype(np.int32)])
        return cls(documents, sentences, owners, rows - ends[owners] + sizes[owners])

    def narrowed(self) -> "Excerpt":
        """Return the excerpt without the documents of which it has no sentence."""
        sources, owners = np.unique(self.owners, return_inverse=True)
        return self._replace(documents=self.documents.take(sources), owners=owners)


def joined(excerpts: Sequence[Excerpt]) -> Excerpt:
    """Return at least one excerpt as one."""
    firsts = np.cumsum([0, *(len(excerpt.documents) for excerpt in excerpts)])
    return Excerpt(
        documents=pa.concat_tables(excerpt.documents for excerpt in excerpts),
        sentences=pa.concat_tables(excerpt.sentences for excerpt in excerpts).combine_chunks(),
        owners=np.concatenate([one.owners + first for one, first in zip(excerpts, firsts, strict=False)]),
        numbers=np.concatenate([excerpt.numbers for excerpt in excerpts]),
    )


class Found(NamedTuple):
    """Each of the `usages` has a `word`, its sentence's `row` in the excerpt, a `start` and an `end`.

    Those found in whole documents also say whether they have a telling `capital`.
    """

    excerpt: Excerpt
    usages: pa.Table

    @property
    def documents(self) -> pa.Table:
        """The excerpt's documents."""
        return self.excerpt.documents

    @property
    def words(self) -> pa.ChunkedArray:
        """The word of each usage."""
        return self.usages["word"]

    @property
    def sources(self) -> np.ndarray:
        """The row of each usage's document."""
        return self.excerpt.owners[self.usages["row"].to_numpy()]

    def only(self, kept: np.ndarray) -> "Found":
        """Return the marked usages."""
        return Found(self.excerpt, self.usages.filter(kept))

    def cited(self) -> pa.Table:
        """Return the usages with their sentences, documents and places, and the columns of EARLIEST_FIRST."""
        documents = self.documents.take(self.sources)
        rows = self.usages["row"].to_numpy()
        return pa.table(
            {
                "word": self.words,
                "document": documents["id"],
                "document_key": documents["document"],
                **{name: documents[name] for name in ("date", "last_year", "last_day", "file", "metadata")},
                **{
                    name: self.excerpt.sentences[name].take(rows) for name in ("text", "part", "sentence_row")
                },
                "sentence": self.excerpt.numbers[rows],
                **{name: self.usages[name].cast(pa.int32()) for name in ("start", "end")},
            }
        )
