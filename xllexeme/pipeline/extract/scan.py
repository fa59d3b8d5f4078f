"""An executor's passes over one part, for sampling."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.contexts import metadata, sampling
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, TOKEN_COLUMNS, Target, find_occurrences
from xllexeme.contexts.periods import Period, place
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import Parts, is_present, owners

ALL_WORDS = " "


@dataclass
class _Loaded:
    documents: pa.Table
    sentences: pa.Table
    # Per sentence. The period is negative for one that does not count.
    owner: np.ndarray
    period: np.ndarray
    priority: np.ndarray


@dataclass
class Scan:
    parts: Parts
    periods: list[Period]
    where: dict[str, list[str]]
    unit: str | None
    seed: int
    targets: list[Target] | None

    def wordings(self, name: str) -> pa.Table:
        """What decides which copy of a repeated sentence counts, for every sentence in a period."""
        part = self._load(name, ["offset"], None)
        rows = np.flatnonzero(part.period >= 0)
        columns = {"year": "first_year", "date": "date", "id": "id", "document": "document", "file": "file"}
        return pa.table(
            {name: part.documents[column].take(part.owner[rows]) for name, column in columns.items()}
            | {name: part.sentences[name].take(rows) for name in ("wording", "offset")}
            | {"period": part.period[rows].astype(np.int16), "row": rows.astype(np.int32)}
        )

    def counts(self, name: str, repeated: np.ndarray) -> pa.Table:
        """Usages by word, period and level. The rows of ALL_WORDS count every word, listed or not."""
        part = self._load(name, PHRASE_COLUMNS if self.targets else ["words"], repeated)
        found = find_occurrences(part.sentences, self.targets)
        counted = part.period[found.rows] >= 0
        rows = found.rows[counted]
        level = sampling.levels(part.priority)
        lengths = pc.list_value_length(part.sentences["words"]).to_numpy()
        tokens = np.bincount(part.period + 1, lengths)[1:].astype(np.int64)
        own = sampling.count_by_level(found.names, found.codes[counted], part.period[rows], level[rows])
        every = [
            {"word": ALL_WORDS, "period": n, "level": 0, "count": count} for n, count in enumerate(tokens)
        ]
        return pa.concat_tables([own, pa.Table.from_pylist(every, own.schema)])

    def candidates(self, name: str, repeated: np.ndarray, words: pa.Array, cutoffs: np.ndarray) -> pa.Table:
        """The usages at or past the cutoff of their word and period. `word` is a number among `words`."""
        part = self._load(name, ["sentence", *(PHRASE_COLUMNS if self.targets else TOKEN_COLUMNS)], repeated)
        found = find_occurrences(part.sentences, self.targets)
        # Unwanted words and periods index the last row and column, which no level reaches.
        cutoffs = np.pad(cutoffs, (0, 1), constant_values=sampling.LEVELS)
        numbers = positions_in(found.names, words)[found.codes]
        level = sampling.levels(part.priority).astype(np.int8)
        kept = np.flatnonzero(level[found.rows] >= cutoffs[numbers, part.period[found.rows]])
        found = found.take(kept)
        rows = found.rows
        owner = part.owner[rows]
        columns = {
            "word": numbers[kept],
            "period": part.period[rows],
            "priority": part.priority[rows],
            "sentence": part.sentences["sentence"].take(rows),
            "document": part.documents["document"].take(owner),
            "unit": metadata.unit_keys(part.documents, self.unit)[owner],
            "document_row": owner.astype(np.int32),
            "sentence_row": rows,
        }
        around = Surroundings(part.sentences, part.owner)
        columns |= around.spans(found) | around.reading_spans(found) | around.neighbours(found)
        return pa.table(columns | {"capital": around.capitals(found)})

    def _load(self, name: str, columns: list[str], repeated: np.ndarray | None) -> _Loaded:
        documents = self.parts.documents.read_file(name)
        sentences = self.parts.sentences.read_file(name, ["wording", *columns], coded=["words", "forms"])
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self.periods)
        placed[(placed < 0) | ~metadata.matches(documents, self.where) | ~is_present(documents)] = -1
        owner = owners(documents)
        period = placed.astype(np.int16)[owner]
        if repeated is not None:
            period[repeated] = -1
        priority = sampling.priorities(sentences["wording"].to_numpy(), self.seed)
        return _Loaded(documents, sentences, owner, period, priority)
