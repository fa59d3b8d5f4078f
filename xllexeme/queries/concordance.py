"""Every occurrence of some words in the stored sentences, sampled or not."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import (
    PHRASE_COLUMNS,
    ListedWord,
    Occurrences,
    find_occurrences,
    parse_listed_words,
)
from xllexeme.contexts.periods import parse_period, place
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import Parts, block_rows, document_rows, is_present, parts_of, with_days
from xllexeme.store.postings import blocks_by_part, postings_of
from xllexeme.store.snapshots import Snapshot

# Marks those of a part's documents that are to be searched.
DocumentFilter = Callable[[pa.Table], np.ndarray]
# The order of usages, which the postings' earliest ones follow too. `file` decides between exact copies.
EARLIEST_FIRST = ("last_day", "document", "document_key", "offset", "start", "file")


@dataclass
class Found:
    """These are the occurrences in some of a part's sentences. `owners` has each sentence's document."""

    documents: pa.Table
    sentences: pa.Table
    owners: np.ndarray
    occurrences: Occurrences

    @property
    def words(self) -> pa.Array:
        """The word of each occurrence."""
        return self.occurrences.names.take(self.occurrences.codes)

    @property
    def sources(self) -> np.ndarray:
        """The row of each occurrence's document."""
        return self.owners[self.occurrences.rows]

    @cached_property
    def surroundings(self) -> Surroundings:
        """The surroundings know capitals only if all sentences of the documents were read."""
        return Surroundings(self.sentences, self.owners)

    def cited(self) -> pa.Table:
        """Return the occurrences with their sentences and documents, and the columns of EARLIEST_FIRST."""
        documents = self.documents.take(self.sources)
        sentences = self.sentences.select(["text", "offset"]).take(self.occurrences.rows)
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


class Concordance:
    """A concordance finds some words. It keeps to the store's --where, but not to its periods.

    It reads the blocks that the postings name, or whole documents if there are none or if it `scans`.
    """

    def __init__(self, snapshot: Snapshot, words: Collection[str], scans: bool = False) -> None:
        self._scans = scans or not snapshot.has("postings")
        self.snapshot = snapshot
        self.words = list(words)
        self._settings = snapshot.manifest.settings
        self._parts = Parts(snapshot)
        self._periods = [parse_period(label) for label in snapshot.manifest.periods]

    def postings(self, columns: list[str]) -> pa.Table | None:
        """Return the words' postings, or None if only a scan can find them all."""
        if self._scans:
            return None
        rows = postings_of(self.snapshot, self.words, columns)
        # A store with a word list has postings only for that.
        if self._settings.words and len(rows["word"].unique()) < len(self.words):
            return None
        return rows

    def find(
        self, periods: Collection[str] | None = None, wanted: DocumentFilter | None = None
    ) -> Iterator[Found]:
        """Yield the occurrences part by part, from these periods or else from all documents."""

        def is_searched(documents: pa.Table) -> np.ndarray:
            kept = wanted(documents) if wanted else np.ones(len(documents), bool)
            return kept if periods is None else kept & is_among(self.periods_of(documents), list(periods))

        for part, blocks in self._blocks(periods).items():
            documents = self.documents(part)
            kept = self.counted(documents) & is_searched(documents)
            owners = document_rows(documents)
            rows = np.arange(len(owners)) if blocks is None else block_rows(blocks, len(owners))
            rows = rows[kept[owners[rows]]]
            if len(rows):
                yield self.in_rows(part, documents, rows, whole=blocks is None)

    def documents(self, part: str) -> pa.Table:
        """Read a part's documents."""
        return with_days(self._parts.documents.read_file(part))

    def counted(self, documents: pa.Table) -> np.ndarray:
        """Mark the documents that the store's --where keeps, and that are not forgotten."""
        return metadata.matches(documents, metadata.parse_where(self._settings.where)) & is_present(documents)

    def periods_of(self, documents: pa.Table) -> pa.Array:
        """Return the label of each document's period, or null."""
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self._periods)
        return pa.array(list(self.snapshot.manifest.periods)).take(pa.array(placed, mask=placed < 0))

    def in_rows(self, part: str, documents: pa.Table, rows: np.ndarray, whole: bool = False) -> Found:
        """Search these sorted rows of a part's sentences. Unless `whole`, only those with a word are kept."""
        columns = ["offset", *PHRASE_COLUMNS]
        sentences = self._parts.sentences.take(part, rows, columns, coded=["words", "forms"] if whole else ())
        found = self._occurrences(sentences)
        if not whole and len(found.rows):
            kept = np.unique(found.rows)
            rows = rows[kept]
            sentences = sentences.take(kept)
            found = self._occurrences(sentences)
        return Found(documents, sentences, document_rows(documents)[rows], found)

    def _blocks(self, periods: Collection[str] | None) -> dict[str, np.ndarray] | dict[str, None]:
        """Return the blocks to read of each part, or None for all of its sentences."""
        postings = self.postings(["period", "blocks"])
        if postings is None:
            return dict.fromkeys(part.name for part in parts_of(self.snapshot))
        if periods is not None:
            postings = postings.filter(is_among(postings["period"], list(periods)))
        return blocks_by_part(postings)

    def _occurrences(self, sentences: pa.Table) -> Occurrences:
        found = find_occurrences(sentences, self._listed)
        return found.take(is_among(found.names, self.words)[found.codes])

    @cached_property
    def _listed(self) -> list[ListedWord] | None:
        return parse_listed_words(self.words, self._settings.analysis()) if self._settings.words else None
