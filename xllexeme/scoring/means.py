"""Each cell's mean vector, which stands for its usages wherever all words are compared."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_starts
from xllexeme.common.hashing import hash_text, mix
from xllexeme.common.schemas import MEANS
from xllexeme.scoring.tag_filter import TagFilter, filter_digest, scored_with_vectors
from xllexeme.store.cells import cell_positions
from xllexeme.store.codes import as_column, as_matrix, decoded
from xllexeme.store.samples import in_portions, scored_digests, scored_usages
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of

_BITS = 8


class Means(NamedTuple):
    """This gives rows of the means table. It holds only what that needs, so it can be sent to executors."""

    # None for a snapshot of format 1 or 2, or one that `forget` has changed.
    stored: Table | None
    samples: Table
    usages: Table
    vectors: Table
    tag_filter: TagFilter | None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Means":
        """Return the means of a snapshot under its first model."""
        stored = snapshot.table("means") if snapshot.has("means") else None
        vectors = snapshot.vectors(snapshot.manifest.models[0])
        return cls(
            stored, snapshot.table("samples"), snapshot.table("usages"), vectors, TagFilter.of(snapshot)
        )

    def of_words(self, words: list[str]) -> pa.Table:
        """Return the rows of these words, in no order. They are computed if the snapshot stores none."""
        if self.stored is None:
            return self.computed(self.samples.lookup(words))
        return self.stored.lookup(words, ordered=False)

    def computed(self, samples: pa.Table) -> pa.Table:
        """Compute from its vectors the row of each of these samples that has any scored usage."""
        tables = [MEANS.schema.empty_table()]
        for portion in in_portions(samples):
            usages = scored_usages(self.usages, portion)
            if len(usages):
                usages, raw_vectors = scored_with_vectors(usages, self.vectors, self.tag_filter)
            if not len(usages):
                continue
            starts = run_starts(usages["word"], usages["period"])
            cells = usages.select(["word", "period", "group"]).take(starts)
            digests = self.digests(portion)[cell_positions(cells, portion)]
            means = as_column(self._means(raw_vectors, starts), _BITS)
            tables.append(cells.append_column("digest", [digests]).append_column("vector", means))
        return pa.concat_tables(table.cast(MEANS.schema) for table in tables)

    def digests(self, samples: pa.Table) -> np.ndarray:
        """Return the `digest` that the mean of each row of the samples table has when it is up to date."""
        return mix(scored_digests(samples), hash_text(self.vectors.name)).view(np.int64) ^ filter_digest(
            self.tag_filter
        )

    def _means(self, raw_vectors: np.ndarray, starts: np.ndarray) -> np.ndarray:
        means = []
        for rows in np.split(raw_vectors, starts[1:]):
            vectors = decoded(rows, bits_of(self.vectors)).astype(np.float32, copy=False)
            lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
            means.append(1 / np.maximum(lengths, 1e-30) @ vectors / len(vectors))
        return np.array(means)


def mean_vectors(rows: pa.Table) -> np.ndarray:
    """Return the vectors of at least one row of the means table."""
    return as_matrix(rows["vector"], _BITS)
