"""Every occurrence of some words in the stored sentences, sampled or not."""

from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_starts, sort_by
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, find_occurrences, parse_listed_words
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import Parts, document_rows, is_present, parts_of
from xllexeme.store.snapshots import Snapshot

_EARLIEST_FIRST = ("word", "last_year", "date", "document", "offset", "start")
_CITED = ("document", "date", "text", "start", "end", "file")


class _Found(NamedTuple):
    """These are the usages in one part. The `row` of each points into the `texts` of the sentences."""

    usages: pa.Table
    texts: pa.ChunkedArray


class Concordance:
    """A concordance scans a snapshot's parts. It keeps to the store's --where, but not to its periods."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._settings = snapshot.manifest.settings
        self._where = metadata.parse_where(self._settings.where)
        self._parts = Parts(snapshot)
        self._oldest_year = {part.name: self._read_oldest_year(part.name) for part in parts_of(snapshot)}
        self._oldest_first = sorted(self._oldest_year, key=lambda part: self._oldest_year[part])

    def earliest(self, words: Collection[str]) -> dict[str, dict[str, Any]]:
        """Return each word's first usage. A document with a range of dates counts from the range's end."""
        best: dict[str, dict[str, Any]] = {}
        year_to_beat = dict.fromkeys(words, np.inf)
        for part in self._oldest_first:
            open_words = [word for word in words if year_to_beat[word] >= self._oldest_year[part]]
            if not open_words:
                break
            until = max(year_to_beat[word] for word in open_words)
            for usage in _first_of_each_word(self._in_part(part, open_words, until)):
                word = usage["word"]
                best[word] = min(best.get(word, usage), usage, key=itemgetter(*_EARLIEST_FIRST))
                year_to_beat[word] = best[word]["last_year"]
        return {word: _citation(usage) for word, usage in best.items()}

    def occurrences(self, words: Collection[str]) -> Iterator[pa.Table]:
        """Yield the usages of these words, a table for each part."""
        for part in self._oldest_first:
            yield self._in_part(part, words).usages

    def _read_oldest_year(self, part: str) -> int:
        return pc.min(self._parts.documents.read_file(part, ["last_year"])["last_year"]).as_py()

    def _in_part(self, part: str, words: Collection[str], until: float = np.inf) -> _Found:
        documents = self._parts.documents.read_file(part)
        counted = metadata.matches(documents, self._where) & is_present(documents)
        counted &= documents["last_year"].to_numpy() <= until
        sentences, document_of_sentence = self._sentences(part, documents, counted)

        listed = parse_listed_words(words, self._settings.analysis()) if self._settings.words else None
        found = find_occurrences(sentences, listed)
        is_wanted = positions_in(found.names, list(words)) >= 0
        found = found.take(np.flatnonzero(is_wanted[found.codes]))

        around = Surroundings(sentences, document_of_sentence)
        document_of_usage = document_of_sentence[found.rows]
        sources = documents.select(["id", "date", "file", "first_year", "last_year"]).take(document_of_usage)
        columns = {
            "document": sources["id"],
            "date": sources["date"],
            "file": sources["file"],
            "first_year": sources["first_year"],
            "last_year": sources["last_year"],
            **around.spans(found),
            "word": found.names.take(found.codes),
            "unit": metadata.unit_keys(documents, self._settings.unit)[document_of_usage],
            "capital": around.capitals(found),
            "offset": sentences["offset"].take(found.rows),
            "row": found.rows,
        }
        return _Found(pa.table(columns), sentences["text"])

    def _sentences(self, part: str, documents: pa.Table, counted: np.ndarray) -> tuple[pa.Table, np.ndarray]:
        """Read the sentences of the counted documents, and give the row of each one's document."""
        columns = ["offset", *PHRASE_COLUMNS]
        document_of_sentence = document_rows(documents)
        if counted.all():
            sentences = self._parts.sentences.read_file(part, columns, coded=["words", "forms"])
            return sentences, document_of_sentence
        rows = np.flatnonzero(counted[document_of_sentence])
        return self._parts.sentences.take(part, rows, columns), document_of_sentence[rows]


def _first_of_each_word(found: _Found) -> list[dict[str, Any]]:
    """Return each word's earliest usage, with its `text`. Only those of its first year need sorting."""
    usages = found.usages
    first_years = usages.group_by("word").aggregate([("last_year", "min")])
    first_year = first_years["last_year_min"].take(positions_in(usages["word"], first_years["word"]))
    usages = sort_by(usages.filter(pc.equal(usages["last_year"], first_year)), *_EARLIEST_FIRST)
    firsts = usages.take(run_starts(usages["word"]))
    return firsts.append_column("text", found.texts.take(firsts["row"])).to_pylist()


def _citation(usage: dict[str, Any]) -> dict[str, Any]:
    return {name: usage[name] for name in _CITED}
