"""Every occurrence of some words in the stored sentences, sampled or not."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import in_batches, is_among
from xllexeme.common.threads import side_by_side
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, ListedWord, find_occurrences, parse_listed_words
from xllexeme.contexts.periods import parse_period, place
from xllexeme.queries.excerpts import Excerpt, Found, joined
from xllexeme.store.parts import Parts, block_rows, document_rows, is_present, parts_of, with_days
from xllexeme.store.postings import blocks_by_part, postings_of
from xllexeme.store.snapshots import Snapshot

# Marks those of some documents that are to be searched.
DocumentFilter = Callable[[pa.Table], np.ndarray]

_DOCUMENT_COLUMNS = [
    *("document", "id", "file", "date", "unit", "metadata", "sentences"),
    *("first_year", "last_year", "first_day", "last_day"),
]
_SENTENCE_COLUMNS = ["offset", *PHRASE_COLUMNS]
_CODED = ["words", "forms"]
# Memory holds the sentences with a word from about so many blocks.
_BLOCKS_AT_ONCE = 256


class Concordance:
    """A concordance finds some words. It keeps to the store's --where, but not to its periods."""

    def __init__(self, snapshot: Snapshot, words: Collection[str]) -> None:
        self.snapshot = snapshot
        self.words = pa.array(list(words), pa.string())
        self._settings = snapshot.manifest.settings
        self._has_former_words = snapshot.manifest.has_former_words
        self._parts = Parts(snapshot)
        self._periods = [parse_period(label) for label in snapshot.manifest.periods]

    def postings(self, columns: list[str]) -> pa.Table | None:
        """Return the words' postings, or None if only a scan can find them all."""
        if not self.snapshot.has("postings"):
            return None
        rows = postings_of(self.snapshot, self.words.to_pylist(), columns)
        # A store with a word list has postings only for that.
        if self._settings.words and len(rows["word"].unique()) < len(self.words):
            return None
        return rows

    def find(
        self, periods: Collection[str] | None = None, wanted: DocumentFilter | None = None, scan: bool = False
    ) -> Iterator[Found]:
        """Yield the occurrences in these periods, or else in all documents, a few parts at a time.

        This reads the blocks that the postings name, or with `scan` or without postings whole documents.
        """

        def is_searched(documents: pa.Table) -> np.ndarray:
            kept = wanted(documents) if wanted else np.ones(len(documents), bool)
            return kept if periods is None else kept & is_among(self.periods_of(documents), list(periods))

        postings = None if scan else self.postings(["period", "blocks"])
        if postings is None:
            for part in parts_of(self.snapshot):
                yield from self.in_part(part.name, is_searched)
            return
        if periods is not None:
            postings = postings.filter(is_among(postings["period"], list(periods)))
        blocks = blocks_by_part(postings)
        sizes = {part.name: part.sentences.rows for part in parts_of(self.snapshot)}
        for batch in in_batches(list(map(len, blocks.values())), _BLOCKS_AT_ONCE, 1):
            rows = {part: block_rows(blocks[part], sizes[part]) for part in list(blocks)[batch]}
            yield from self.in_rows(rows, is_searched if wanted or periods else None)

    def in_part(self, part: str, wanted: DocumentFilter) -> Iterator[Found]:
        """Yield the occurrences in a part's wanted documents, which are read whole, if it has any."""
        documents = with_days(self._parts.documents.read_file(part, _DOCUMENT_COLUMNS))
        owners = document_rows(documents)
        rows = np.flatnonzero((self._counted(documents) & wanted(documents))[owners])
        if len(rows):
            sentences = self._parts.sentences.take(part, rows, _SENTENCE_COLUMNS, _CODED)
            yield self._search(Excerpt(documents, sentences, owners[rows]))

    def in_rows(self, rows: dict[str, np.ndarray], wanted: DocumentFilter | None = None) -> Iterator[Found]:
        """Yield the occurrences in these sorted rows of some parts' sentences, if there are any."""
        read = side_by_side(lambda part: self._excerpt(part, rows[part], wanted), rows)
        if excerpts := [excerpt for excerpt in read if excerpt]:
            excerpt = joined(excerpts)
            found = self._search(excerpt._replace(documents=with_days(excerpt.documents)))
            yield Found(found.excerpt, found.occurrences.take(self._counted(found.documents)[found.sources]))

    def periods_of(self, documents: pa.Table) -> pa.Array:
        """Return the label of each document's period, or null."""
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self._periods)
        return pa.array(list(self.snapshot.manifest.periods)).take(pa.array(placed, mask=placed < 0))

    def _excerpt(self, part: str, rows: np.ndarray, wanted: DocumentFilter | None) -> Excerpt | None:
        """Return those of the rows that hold a word. The rest is done for many parts together."""
        documents = self._parts.documents.read_file(part, _DOCUMENT_COLUMNS)
        ends = np.cumsum(documents["sentences"].to_numpy())
        if wanted:
            rows = rows[wanted(documents)[np.searchsorted(ends, rows, "right")]]
        if not len(rows):
            return None
        sentences = self._parts.sentences.take(part, rows, _SENTENCE_COLUMNS, _CODED)
        kept = np.unique(self._rows_with_words(sentences))
        if not len(kept):
            return None
        sources, owners = np.unique(np.searchsorted(ends, rows[kept], "right"), return_inverse=True)
        return Excerpt(documents.take(sources), sentences.take(kept).cast(self._plain_schema), owners)

    def _rows_with_words(self, sentences: pa.Table) -> np.ndarray:
        if self._listed:
            return find_occurrences(sentences, self._listed).rows
        words = sentences["words"].combine_chunks()
        tokens = words.flatten()
        is_wanted = np.asarray(pc.is_in(tokens.dictionary, self.words))
        offsets = words.offsets.to_numpy()
        return (
            np.searchsorted(
                offsets - offsets[0], np.flatnonzero(is_wanted[tokens.indices.to_numpy()]), "right"
            )
            - 1
        )

    def _search(self, excerpt: Excerpt) -> Found:
        found = find_occurrences(excerpt.sentences, self._listed)
        return Found(excerpt, found.take(is_among(found.names, self.words)[found.codes]))

    def _counted(self, documents: pa.Table) -> np.ndarray:
        return metadata.matches(documents, metadata.parse_where(self._settings.where)) & is_present(documents)

    @cached_property
    def _plain_schema(self) -> pa.Schema:
        return self._parts.sentences.empty(_SENTENCE_COLUMNS).schema

    @cached_property
    def _listed(self) -> list[ListedWord] | None:
        if not self._settings.words:
            return None
        analysis = replace(self._settings.analysis(), former_rules=self._has_former_words)
        return parse_listed_words(self.words.to_pylist(), analysis)
