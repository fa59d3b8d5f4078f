"""Some sentences of a store with their documents, and the occurrences of words in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.contexts.occurrences import Occurrences
from xllexeme.contexts.surroundings import Surroundings

# The order of usages, which the postings' earliest ones follow too. `file` decides between exact copies.
EARLIEST_FIRST = ("last_day", "document", "document_key", "offset", "start", "file")


class Excerpt(NamedTuple):
    """An excerpt has some sentences, and in `owners` the row of each one's document."""

    documents: pa.Table
    sentences: pa.Table
    owners: np.ndarray


def joined(excerpts: Sequence[Excerpt]) -> Excerpt:
    """Return at least one excerpt as one."""
    firsts = np.cumsum([0, *(len(excerpt.documents) for excerpt in excerpts)])
    return Excerpt(
        documents=pa.concat_tables(excerpt.documents for excerpt in excerpts),
        sentences=pa.concat_tables(excerpt.sentences for excerpt in excerpts).combine_chunks(),
        owners=np.concatenate([one.owners + first for one, first in zip(excerpts, firsts, strict=False)]),
    )


@dataclass
class Found:
    """These are the occurrences of some words in an excerpt."""

    excerpt: Excerpt
    occurrences: Occurrences

    @property
    def documents(self) -> pa.Table:
        """The excerpt's documents."""
        return self.excerpt.documents

    @property
    def words(self) -> pa.Array:
        """The word of each occurrence."""
        return self.occurrences.names.take(self.occurrences.codes)

    @property
    def sources(self) -> np.ndarray:
        """The row of each occurrence's document."""
        return self.excerpt.owners[self.occurrences.rows]

    @cached_property
    def surroundings(self) -> Surroundings:
        """The surroundings know capitals only if the excerpt has all sentences of its documents."""
        return Surroundings(self.excerpt.sentences, self.excerpt.owners)

    def cited(self) -> pa.Table:
        """Return the occurrences with their sentences and documents, and the columns of EARLIEST_FIRST."""
        documents = self.documents.take(self.sources)
        sentences = self.excerpt.sentences.select(["text", "offset"]).take(self.occurrences.rows)
        spans = self.surroundings.spans(self.occurrences)
        return pa.table(
            {
                "word": self.words,
                "document": documents["id"],
                "document_key": documents["document"],
                **{name: documents[name] for name in ("date", "last_day", "file", "metadata")},
                **{name: sentences[name] for name in ("text", "offset")},
                **{name: pa.array(spans[name], pa.int32()) for name in ("start", "end")},
            }
        )
