"""The sentences of a store's snapshot that a search may return."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.contexts.metadata import check_fields, field_names, matches, parse_where
from xllexeme.similarity.search.passages import Match
from xllexeme.store.citations import readings
from xllexeme.store.parts import document_rows, is_present
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal


class StoreSentences:
    """These sentences are numbered in the order of their documents. Only their keys are held in memory."""

    def __init__(self, snapshot: Snapshot, where: Iterable[str] | str) -> None:
        self._documents = snapshot.table("documents").read()
        self._table = snapshot.table("sentences")
        is_searched = _searched_documents(snapshot, self._documents, where)
        every_owner = document_rows(self._documents)
        # For each sentence: its row in the table, its document's row, and its key.
        self._rows = np.flatnonzero(is_searched[every_owner])
        self.owners = every_owner[self._rows]
        self.keys = self._table.read(["sentence"])["sentence"].to_numpy()[self._rows]

    def readings(self, numbers: np.ndarray) -> list[str]:
        """Return what the model reads of some sentences, at least one, in the order given."""

        def take(file: str, rows: np.ndarray) -> pa.Table:
            return pa.table({"reading": readings(self._table, file, rows)})

        return self._gather(numbers, take)["reading"].to_pylist()

    def cite(self, runs: Sequence[Match]) -> list[dict[str, Any]]:
        """Return each run's document and text. `start` and `end` count in the document."""
        if not runs:
            return []
        numbers = np.concatenate([np.arange(run.first, run.stop) for run in runs])
        sentences = iter(self._gather(numbers, self._take_texts).to_pylist())
        cited_rows = self.owners[[run.first for run in runs]]
        documents = self._documents.select(["id", "date", "file"]).take(cited_rows).to_pylist()
        return [
            _citation(document, list(islice(sentences, run.stop - run.first)))
            for run, document in zip(runs, documents, strict=True)
        ]

    def _take_texts(self, file: str, rows: np.ndarray) -> pa.Table:
        return self._table.take(file, rows, ["text", "offset"])

    def _gather(self, numbers: np.ndarray, take: Callable[[str, np.ndarray], pa.Table]) -> pa.Table:
        """Call `take` once for each file that has some of the sentences, and restore the order given."""
        order = np.argsort(self._rows[numbers], kind="stable")
        rows = self._rows[numbers][order]
        blocks = []
        begin = 0
        for file in self._table.files:
            in_file = rows[(begin <= rows) & (rows < begin + file.rows)]
            if len(in_file):
                blocks.append(take(file.name, in_file - begin))
            begin += file.rows
        return pa.concat_tables(blocks).take(np.argsort(order))


def _searched_documents(snapshot: Snapshot, documents: pa.Table, where: Iterable[str] | str) -> np.ndarray:
    """Tell for each document whether it meets the conditions and has not been forgotten."""
    conditions = parse_where([where] if isinstance(where, str) else where)
    check_fields(conditions, field_names(documents))
    is_searched = is_present(documents) & matches(documents, conditions)
    # An interrupted `forget` has listed its document but not yet blanked it.
    if removal := Removal.unfinished(snapshot.folder):
        files = snapshot.table("documents").files
        is_searched &= ~np.concatenate([removal.mask(file.name, file.rows) for file in files])
    return is_searched


def _citation(document: dict[str, Any], sentences: list[dict[str, Any]]) -> dict[str, Any]:
    last = sentences[-1]
    return {
        "document": document["id"],
        "date": document["date"],
        "text": " ".join(sentence["text"] for sentence in sentences),
        "start": sentences[0]["offset"],
        "end": last["offset"] + len(last["text"]),
        "file": document["file"],
    }
