"""Writing down what a user sees, so that a step can be taken again whatever the senses' numbers are then."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from xllexeme.queries.replay.placing import keys_of_vectors
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.store.citations import fetch
from xllexeme.store.curation.anchors import Anchor, Source
from xllexeme.store.curation.history import SeenSense
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import vector_keys

# A step keeps at most so many usages of each sense.
_MOST_SEEN = 500


class View:
    """A view is a word's senses as they are shown. It gathers the `anchors` of all that is asked of it."""

    def __init__(self, snapshot: Snapshot, shown: ShownSenses) -> None:
        self.snapshot = snapshot
        self.shown = shown
        self.anchors: dict[str, Anchor] = {}

    def rows_of(self, sense: int) -> np.ndarray:
        """Return the rows that stand for a sense, the scored first. Each step picks much the same ones."""
        rows = np.flatnonzero(self.shown.senses == sense)
        order = np.lexsort([vector_keys(self.shown.word.usages)[rows], ~self.shown.is_scored[rows]])
        return np.sort(rows[order[:_MOST_SEEN]])

    def seen(self, sense: int) -> SeenSense:
        """Return a sense by its sampled usages, or if it has none by the anchors that it still has."""
        rows = self.rows_of(sense)
        if len(rows) or not self.shown.curation:
            return self.seen_as(sense, rows)
        history, points, replayed, _ = self.shown.curation
        keys = tuple(key for key, places in points.places.items() if replayed.senses[places[0]] == sense)
        self.anchors.update({key: history.anchors[key] for key in keys})
        return SeenSense(sense, keys)

    def seen_as(self, sense: int, rows: np.ndarray) -> SeenSense:
        """Return these rows of the word's usages as a sense."""
        return SeenSense(sense, self.keys_of(self.shown.word.usages.take(rows)))

    def others(self, senses: Sequence[int]) -> tuple[SeenSense, ...]:
        """Return the senses of the sample other than these."""
        return tuple(map(self.seen, np.setdiff1d(self.shown.senses, senses).tolist()))

    def keys_of(self, usages: pa.Table) -> tuple[str, ...]:
        """Return the distinct keys of some rows of usages."""
        anchors = {anchor.key: anchor for anchor in anchors_of(self.snapshot, usages)}
        self.anchors.update(anchors)
        return tuple(anchors)


def anchors_of(snapshot: Snapshot, usages: pa.Table) -> list[Anchor]:
    """Return the anchor of each row of usages."""
    parts = Parts(snapshot)
    texts = fetch(parts.sentences, usages, "sentence_row", ["text"])["text"].to_pylist()
    spans = (usages["start"].to_pylist(), usages["end"].to_pylist())
    columns = zip(_sources(parts, usages), texts, *spans, keys_of_vectors(usages), strict=True)
    return [Anchor(*fields) for fields in columns]


def _sources(parts: Parts, usages: pa.Table) -> list[Source]:
    columns = list(Source._fields)
    documents = fetch(parts.documents, usages, "document_row", columns)
    if not documents["content"].null_count:
        return [Source(**row) for row in documents.to_pylist()]
    # Those of 0.2.0 or earlier get their identity from their text.
    by_part = {
        name: identified_documents(parts, name).select(columns)
        for name in usages["part"].unique().to_pylist()
    }
    places = zip(usages["part"].to_pylist(), usages["document_row"].to_pylist(), strict=True)
    return [Source(**by_part[name].slice(row, 1).to_pylist()[0]) for name, row in places]
