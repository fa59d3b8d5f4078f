"""The sentences of a store's snapshot that a search may return."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.contexts.metadata import check_fields, field_names, matches, parse_where
from xllexeme.store.citations import readings
from xllexeme.store.parts import is_present, owners
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal


class Archive:
    """Sentences are numbered in the order of their documents. Only their keys are held in memory."""

    def __init__(self, snapshot: Snapshot, where: Iterable[str] | str) -> None:
        self._documents, self._table = snapshot.table("documents").read(), snapshot.table("sentences")
        conditions = parse_where([where] if isinstance(where, str) else where)
        check_fields(conditions, field_names(self._documents))
        kept = is_present(self._documents) & matches(self._documents, conditions)
        # An interrupted `forget` has listed its document but not yet blanked it.
        if removal := Removal.unfinished(snapshot.folder):
            files = snapshot.table("documents").files
            kept &= ~np.concatenate([removal.mask(file.name, file.rows) for file in files])
        every = owners(self._documents)
        self._rows = np.flatnonzero(kept[every])
        self.owners = every[self._rows]
        self.keys = self._table.read(["sentence"])["sentence"].to_numpy()[self._rows]

    def sentences(self, numbers: np.ndarray) -> pa.Table:
        """The `text` and `offset` of some sentences, at least one, in the order given."""
        return self._gather(numbers, lambda file, rows: self._table.take(file, rows, ["text", "offset"]))

    def readings(self, numbers: np.ndarray) -> list[str]:
        """Return what the model reads of some sentences, at least one, in the order given."""
        found = self._gather(
            numbers, lambda file, rows: pa.table({"read": readings(self._table, file, rows)})
        )
        return found["read"].to_pylist()

    def _gather(self, numbers: np.ndarray, take: Callable[[str, np.ndarray], pa.Table]) -> pa.Table:
        rows, blocks, begin = self._rows[numbers], [], 0
        order = np.argsort(rows, kind="stable")
        for file in self._table.files:
            own = rows[order][(begin <= rows[order]) & (rows[order] < begin + file.rows)] - begin
            if len(own):
                blocks.append(take(file.name, own))
            begin += file.rows
        return pa.concat_tables(blocks).take(np.argsort(order))

    def cite(self, runs: list[tuple[int, int]]) -> list[dict[str, Any]]:
        """For each run of sentences, its document and its text. `start` and `end` count in the document."""
        if not runs:
            return []
        sentences = iter(self.sentences(np.concatenate([np.arange(*run) for run in runs])).to_pylist())
        documents = self._documents.select(["id", "date", "file"]).take(self.owners[[run[0] for run in runs]])
        cited = []
        for (first, stop), document in zip(runs, documents.to_pylist(), strict=True):
            own = [next(sentences) for _ in range(first, stop)]
            span = {"start": own[0]["offset"], "end": own[-1]["offset"] + len(own[-1]["text"])}
            cited.append(
                {"document": document.pop("id"), "text": " ".join(s["text"] for s in own)} | span | document
            )
        return cited
