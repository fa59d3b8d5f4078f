"""Every occurrence of some words in the stored sentences, sampled or not."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_starts, sort_by
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, find_occurrences, parse_targets
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import Parts, is_present, owners, parts_of
from xllexeme.store.snapshots import Snapshot

_ORDER = ("word", "last_year", "date", "document", "offset", "start")
_CITED = ("document", "date", "text", "start", "end", "file")


class Concordance:
    """It keeps to the store's --where, and looks outside its periods too."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._settings, self._parts = snapshot.manifest.settings, Parts(snapshot)
        self._where = metadata.parse_where(self._settings.where)
        years = {
            part.name: pc.min(self._parts.documents.read_file(part.name, ["last_year"])[0]).as_py()
            for part in parts_of(snapshot)
        }
        self._oldest_first = sorted(years.items(), key=lambda item: item[1])

    def earliest(self, words: Collection[str]) -> dict[str, dict[str, Any]]:
        """Each word's first usage. A document with a range of dates counts from the range's end."""
        best: dict[str, dict[str, Any]] = {}
        for name, year in self._oldest_first:
            open_words = [word for word in words if word not in best or best[word]["last_year"] >= year]
            if not open_words:
                break
            until = max(best[word]["last_year"] if word in best else np.inf for word in open_words)
            found, texts = self._in_part(name, open_words, until)
            first_years = found.group_by("word").aggregate([("last_year", "min")])
            first_year = first_years["last_year_min"].take(positions_in(found["word"], first_years["word"]))
            found = sort_by(found.filter(pc.equal(found["last_year"], first_year)), *_ORDER)
            found = found.take(run_starts(found["word"]))
            for row in found.append_column("text", texts.take(found["row"])).to_pylist():
                best[row["word"]] = min(best.get(row["word"], row), row, key=lambda r: [r[k] for k in _ORDER])
        return {word: {name: row[name] for name in _CITED} for word, row in best.items()}

    def occurrences(self, words: Collection[str]) -> Iterator[pa.Table]:
        """Part by part."""
        for name, _ in self._oldest_first:
            yield self._in_part(name, words)[0]

    def _in_part(
        self, name: str, words: Collection[str], until: float = np.inf
    ) -> tuple[pa.Table, pa.ChunkedArray]:
        documents = self._parts.documents.read_file(name)
        counted = metadata.matches(documents, self._where) & is_present(documents)
        counted &= documents["last_year"].to_numpy() <= until
        owner, columns = owners(documents), ["offset", *PHRASE_COLUMNS]
        if counted.all():
            sentences = self._parts.sentences.read_file(name, columns, coded=["words", "forms"])
        else:
            sentences = self._parts.sentences.take(name, np.flatnonzero(counted[owner]), columns)
        targets = parse_targets(words, self._settings.analysis()) if self._settings.words else None
        found, owner = find_occurrences(sentences, targets), owner[counted[owner]]
        found = found.take(np.flatnonzero(positions_in(found.names, list(words))[found.codes] >= 0))
        around, owner = Surroundings(sentences, owner), owner[found.rows]
        renamed = {"document": "id"} | {name: name for name in ("date", "file", "first_year", "last_year")}
        rows = {new: documents[old].take(owner) for new, old in renamed.items()} | around.spans(found)
        rows |= {
            "word": found.names.take(found.codes),
            "unit": metadata.unit_keys(documents, self._settings.unit)[owner],
            "capital": around.capitals(found),
            "offset": sentences["offset"].take(found.rows),
            "row": found.rows,
        }
        return pa.table(rows), sentences["text"]
