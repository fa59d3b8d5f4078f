"""Every occurrence of some words in the stored sentences, sampled or not."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches, in_batches, is_among, runs, with_column
from xllexeme.common.threads import side_by_side
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, ListedWord, find_occurrences
from xllexeme.contexts.periods import parse_period, place
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.queries.excerpts import Excerpt, Found, joined
from xllexeme.store.parts import Parts, block_rows, document_rows, is_present, parts_of, with_days
from xllexeme.store.postings import PLACE_COLUMNS, blocks_by_part, places_of, postings_of
from xllexeme.store.snapshots import Snapshot

# Marks those of some documents that are to be searched.
DocumentFilter = Callable[[pa.Table], np.ndarray]

_DOCUMENT_COLUMNS = [
    *("document", "id", "file", "date", "unit", "metadata", "sentences"),
    *("first_year", "last_year", "first_day", "last_day"),
]
_CODED = ["words", "forms"]
# Memory holds the sentences with a word from about so many blocks.
_BLOCKS_AT_ONCE = 256
# It holds the documents of so many parts.
_PARTS_AT_ONCE = 64


class Concordance:
    """A concordance finds some words, in some parts or all. It keeps to --where, but not to the periods."""

    def __init__(
        self, snapshot: Snapshot, words: Collection[str], parts: Collection[str] | None = None
    ) -> None:
        self.snapshot = snapshot
        self.words = pa.array(list(words), pa.string())
        self._settings = snapshot.manifest.settings
        self._has_former_words = snapshot.manifest.has_former_words
        self._parts = Parts(snapshot)
        self._searched = [part.name for part in parts_of(snapshot)] if parts is None else list(parts)
        self._periods = [parse_period(label) for label in snapshot.manifest.periods]

    def postings(self, columns: list[str]) -> pa.Table | None:
        """Return the words' postings, or None if only a scan can find them all."""
        if not self.snapshot.has("postings"):
            return None
        rows = postings_of(self.snapshot, self.words.to_pylist(), columns)
        # A store with a word list has postings only for that.
        if self._settings.words and len(rows["word"].unique()) < len(self.words):
            return None
        return rows.filter(is_among(rows["part"], self._searched))

    def finds_any(self) -> bool:
        """Say whether the archive has one of the words."""
        postings = self.postings([])
        return any(len(found.sources) for found in self.find()) if postings is None else len(postings) > 0

    def find(
        self, periods: Collection[str] | None = None, wanted: DocumentFilter | None = None, scan: bool = False
    ) -> Iterator[Found]:
        """Yield the occurrences in these periods, or else in all documents, a few parts at a time.

        This reads what the postings name, or with `scan` or without postings whole documents.
        """

        def is_searched(documents: pa.Table) -> np.ndarray:
            kept = wanted(documents) if wanted else np.ones(len(documents), bool)
            return kept if periods is None else kept & is_among(self.periods_of(documents), list(periods))

        postings = None if scan else self.postings(["period", "blocks", *PLACE_COLUMNS])
        if postings is None:
            for part in self._searched:
                yield from self.in_part(part, is_searched)
            return
        if periods is not None:
            postings = postings.filter(is_among(postings["period"], list(periods)))
        # A search of a part's blocks would find its placed usages too.
        is_placed = ~is_among(postings["part"], postings["part"].filter(postings["usage_rows"].is_null()))
        yield from self._at_places(places_of(postings.filter(is_placed)), is_searched)
        blocks = blocks_by_part(postings.filter(~is_placed))
        sizes = {part.name: part.sentences.rows for part in parts_of(self.snapshot)}
        for batch in in_batches(list(map(len, blocks.values())), _BLOCKS_AT_ONCE, 1):
            rows = {part: block_rows(blocks[part], sizes[part]) for part in list(blocks)[batch]}
            yield from self.in_rows(rows, is_searched if wanted or periods else None)

    def in_part(self, part: str, wanted: DocumentFilter) -> Iterator[Found]:
        """Yield the occurrences in a part's wanted documents, which are read whole, if it has any."""
        documents = with_days(self._parts.documents.read_file(part, _DOCUMENT_COLUMNS))
        rows = np.flatnonzero((self.counted(documents) & wanted(documents))[document_rows(documents)])
        if len(rows):
            sentences = self._parts.sentences.take(part, rows, PHRASE_COLUMNS, _CODED)
            yield self._search(Excerpt.of(part, documents, sentences, rows), with_capitals=True)

    def in_rows(self, rows: dict[str, np.ndarray], wanted: DocumentFilter | None = None) -> Iterator[Found]:
        """Yield the occurrences in these sorted rows of some parts' sentences, if there are any."""
        read = side_by_side(lambda part: self._excerpt(part, rows[part], wanted), rows)
        if excerpts := [excerpt for excerpt in read if excerpt and len(excerpt.sentences)]:
            excerpt = joined(excerpts)
            found = self._search(excerpt._replace(documents=with_days(excerpt.documents)))
            yield found.only(self.counted(found.documents)[found.sources])

    def periods_of(self, documents: pa.Table) -> pa.Array:
        """Return the label of each document's period, or null."""
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self._periods)
        return pa.array(list(self.snapshot.manifest.periods)).take(pa.array(placed, mask=placed < 0))

    def _at_places(self, places: pa.Table, wanted: DocumentFilter) -> Iterator[Found]:
        """Yield the usages that the postings place. Of their sentences, only the text is read."""
        rows = places["row"].to_numpy()
        by_part = runs(places["part"])

        def excerpt_of(run: slice) -> Excerpt:
            part = places["part"][run.start].as_py()
            documents = self._parts.documents.read_file(part, _DOCUMENT_COLUMNS)
            sentences = self._parts.sentences.take(part, rows[run], ["text"])
            return Excerpt.of(part, documents, sentences, rows[run])

        for batch in batches(by_part, _PARTS_AT_ONCE):
            excerpt = joined(side_by_side(excerpt_of, batch)).narrowed()
            excerpt = excerpt._replace(documents=with_days(excerpt.documents))
            usages = places[batch[0].start : batch[-1].stop]
            found = Found(excerpt, with_column(usages, "row", np.arange(len(usages))))
            yield found.only((self.counted(found.documents) & wanted(found.documents))[found.sources])

    def _excerpt(self, part: str, rows: np.ndarray, wanted: DocumentFilter | None) -> Excerpt | None:
        """Return those of the rows that hold a word. The rest is done for many parts together."""
        documents = self._parts.documents.read_file(part, _DOCUMENT_COLUMNS)
        if wanted:
            rows = rows[wanted(documents)[document_rows(documents)[rows]]]
        if not len(rows):
            return None
        # A block at a time stays in the processor's cache.
        kept_rows = []
        kept = []
        for in_block, sentences in self._parts.sentences.take_by_group(part, rows, PHRASE_COLUMNS):
            hits = np.unique(self._rows_with_words(sentences))
            kept_rows.append(in_block[hits])
            kept.append(sentences.take(hits))
        return Excerpt.of(part, documents, pa.concat_tables(kept), np.concatenate(kept_rows)).narrowed()

    def _rows_with_words(self, sentences: pa.Table) -> np.ndarray:
        if self.listed:
            return find_occurrences(sentences, self.listed).rows
        words = sentences["words"].combine_chunks()
        tokens = words.flatten()
        # Comparing with one word takes a fraction of the time of hashing.
        is_wanted = pc.equal(tokens, self.words[0]) if len(self.words) == 1 else pc.is_in(tokens, self.words)
        offsets = words.offsets.to_numpy()
        return np.searchsorted(offsets - offsets[0], np.flatnonzero(is_wanted), "right") - 1

    def _search(self, excerpt: Excerpt, with_capitals: bool = False) -> Found:
        found = find_occurrences(excerpt.sentences, self.listed)
        found = found.take(is_among(found.names, self.words)[found.codes])
        around = Surroundings(excerpt.sentences, excerpt.owners)
        starts, ends = around.edges(found)
        usages = {"word": found.names.take(found.codes), "row": found.rows, "start": starts, "end": ends}
        if with_capitals:
            usages["capital"] = around.capitals(found)
        return Found(excerpt, pa.table(usages))

    def counted(self, documents: pa.Table) -> np.ndarray:
        """Mark the documents that the store's --where keeps, and that are not forgotten."""
        return metadata.matches(documents, metadata.parse_where(self._settings.where)) & is_present(documents)

    @cached_property
    def listed(self) -> list[ListedWord] | None:
        """The words are matched as those of a word list are, if the store has one."""
        if not self._settings.words:
            return None
        # This imports simplemma, which a word that is spelt as stored does not wait for.
        from xllexeme.contexts.listed_words import parse_listed_words

        analysis = replace(self._settings.analysis(), former_rules=self._has_former_words)
        return parse_listed_words(self.words.to_pylist(), analysis)
