"""An executor's passes over one part, for sampling."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.contexts import metadata, sampling
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, TOKEN_COLUMNS, ListedWord, find_occurrences
from xllexeme.contexts.periods import Period, place
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import Parts, document_rows, is_present

# The name under which all running words are counted. No word has it.
ALL_WORDS = " "
_NO_PERIOD = -1


@dataclass
class _LoadedPart:
    documents: pa.Table
    sentences: pa.Table
    # For each sentence: its document's row, its period or _NO_PERIOD, and its priority in every sample.
    owner: np.ndarray
    period: np.ndarray
    priority: np.ndarray


@dataclass
class Scan:
    """A scan is sent to the executors, with all that decides which usages count. Periods go by number."""

    parts: Parts
    periods: list[Period]
    where: dict[str, list[str]]
    unit: str | None
    seed: int
    # The words and phrases of --words, or None for the whole vocabulary.
    listed: list[ListedWord] | None

    def labels(self) -> pa.Array:
        """Return the labels of the periods, by their numbers."""
        return pa.array([period.label for period in self.periods])

    def wordings(self, name: str) -> pa.Table:
        """Return what decides which copy of a repeated sentence counts, for every sentence in a period."""
        part = self._load(name, ["offset"], None)
        rows = np.flatnonzero(part.period != _NO_PERIOD)
        owner = part.owner[rows]
        return pa.table(
            {
                "year": part.documents["first_year"].take(owner),
                "date": part.documents["date"].take(owner),
                "id": part.documents["id"].take(owner),
                "document": part.documents["document"].take(owner),
                "file": part.documents["file"].take(owner),
                "wording": part.sentences["wording"].take(rows),
                "offset": part.sentences["offset"].take(rows),
                "period": part.period[rows],
                "row": rows.astype(np.int32),
            }
        )

    def counts(self, name: str, repeated: np.ndarray) -> pa.Table:
        """Count usages by word, period and level. The rows of ALL_WORDS count every word, listed or not."""
        part = self._load(name, PHRASE_COLUMNS if self.listed else ["words"], repeated)
        found = find_occurrences(part.sentences, self.listed)
        is_counted = part.period[found.rows] != _NO_PERIOD
        rows = found.rows[is_counted]
        level = sampling.levels(part.priority)
        usages = sampling.count_by_level(found.names, found.codes[is_counted], part.period[rows], level[rows])
        lengths = pc.list_value_length(part.sentences["words"]).to_numpy()
        # The first bin takes the sentences of no period.
        tokens = np.bincount(part.period + 1, lengths)[1:].astype(np.int64)
        totals = [
            {"word": ALL_WORDS, "period": period, "level": 0, "count": count}
            for period, count in enumerate(tokens)
        ]
        return pa.concat_tables([usages, pa.Table.from_pylist(totals, usages.schema)])

    def candidates(self, name: str, repeated: np.ndarray, words: pa.Array, cutoffs: np.ndarray) -> pa.Table:
        """Return the usages that reach the cutoff of their word and period. `word` counts among `words`."""
        part = self._load(name, ["sentence", *(PHRASE_COLUMNS if self.listed else TOKEN_COLUMNS)], repeated)
        found = find_occurrences(part.sentences, self.listed)
        # Unwanted words and periods index the last row and column, which no level reaches.
        cutoffs = np.pad(cutoffs, (0, 1), constant_values=sampling.LEVELS)
        word_numbers = positions_in(found.names, words)[found.codes]
        level = sampling.levels(part.priority).astype(np.int8)
        kept = np.flatnonzero(level[found.rows] >= cutoffs[word_numbers, part.period[found.rows]])
        found = found.take(kept)
        rows = found.rows
        owner = part.owner[rows]
        columns = {
            "word": word_numbers[kept],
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

    def _load(self, name: str, columns: list[str], repeated: np.ndarray | None) -> _LoadedPart:
        documents = self.parts.documents.read_file(name)
        sentences = self.parts.sentences.read_file(name, ["wording", *columns], coded=["words", "forms"])
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self.periods)
        is_used = (placed >= 0) & metadata.matches(documents, self.where) & is_present(documents)
        placed[~is_used] = _NO_PERIOD
        owner = document_rows(documents)
        period = placed.astype(np.int16)[owner]
        if repeated is not None:
            period[repeated] = _NO_PERIOD
        priority = sampling.priorities(sentences["wording"].to_numpy(), self.seed)
        return _LoadedPart(documents, sentences, owner, period, priority)
