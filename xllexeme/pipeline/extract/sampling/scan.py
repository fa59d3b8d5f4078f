"""An executor's view of a part's sentences, with all that decides whether and where their usages count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.contexts import metadata, sampling
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, TOKEN_COLUMNS, ListedWord
from xllexeme.contexts.periods import Period, place
from xllexeme.store.parts import Parts, document_rows, is_present, with_days
from xllexeme.store.tables import Table

# These stand in place of a period's number.
NO_PERIOD = -1
FILTERED_OUT = -2


class Loaded(NamedTuple):
    """These are all of a part's documents, and some of its sentences."""

    documents: pa.Table
    sentences: pa.Table
    # For each of the sentences: its row in the part, its document's row, its period and its priority.
    rows: np.ndarray
    owner: np.ndarray
    period: np.ndarray
    priority: np.ndarray


class Remark(NamedTuple):
    """A remark is a part's row in the remarks table."""

    repeats: np.ndarray
    capitalising: np.ndarray


@dataclass
class Scan:
    """A scan is sent to the executors. Periods go by their number in `periods`."""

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

    @property
    def word_columns(self) -> list[str]:
        """The columns of the sentences that are needed to find and describe usages."""
        return PHRASE_COLUMNS if self.listed else TOKEN_COLUMNS

    def load(self, name: str, columns: Sequence[str], rows: np.ndarray | None = None) -> Loaded:
        """Read these sorted rows of a part's sentences, or all of them."""
        documents = with_days(self.parts.documents.read_file(name))
        owner = document_rows(documents)
        if rows is None:
            rows = np.arange(len(owner))
        owner = owner[rows]
        sentences = self.parts.sentences.take(name, rows, ["wording", *columns], coded=["words", "forms"])
        placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), self.periods)
        placed = np.maximum(placed, NO_PERIOD).astype(np.int16)
        placed[~(metadata.matches(documents, self.where) & is_present(documents))] = FILTERED_OUT
        priority = sampling.priorities(sentences["wording"].to_numpy(), self.seed)
        return Loaded(documents, sentences, rows, owner, placed[owner], priority)


def remarks_on(remarks: Table, parts: Sequence[str]) -> dict[str, Remark]:
    """Return the remarks on those of the parts that the table covers."""
    rows = remarks.lookup(parts)
    found = {}
    for part, repeats, capitalising in zip(rows["part"], rows["repeats"], rows["capitalising"], strict=True):
        found[part.as_py()] = Remark(repeats.values.to_numpy(), capitalising.values.to_numpy())
    return found
