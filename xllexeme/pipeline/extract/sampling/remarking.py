"""Keeping each part's row of the remarks table, with which any of its blocks can be counted alone."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.schemas import REMARKS
from xllexeme.contexts.surroundings import CAPITAL_COLUMNS, Surroundings
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.scan import Remark, Scan, remarks_on
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup
from xllexeme.store.data_files import DataFile
from xllexeme.store.parts import document_rows
from xllexeme.store.tables import Table

# A verdict says whether a sentence is a repeat. Its part goes by number.
VERDICTS = pa.schema({"part": pa.int32(), "row": pa.int32(), "is_repeat": pa.bool_()})
# By part, the sorted rows of the sentences that have become repeats, or have ceased to be.
Flips = dict[str, np.ndarray]
_PARTS_IN_TASK = 16


class _Remarked(NamedTuple):
    files: list[DataFile]
    flips: Flips


def write_remarks(job: Job, scan: Scan, changes: PartChanges, verdicts: Any) -> Flips:
    """Apply an RDD of tables of verdicts, and give each new part its row."""
    table = changes.table("remarks")
    names = changes.names.to_pylist()
    tasks = max(job.slots, len(changes.added) // _PARTS_IN_TASK)
    task_of_part = np.arange(len(names)) * tasks // len(names)
    added = {part.name for part in changes.added}
    new_parts = {number: task for number, task in enumerate(task_of_part.tolist()) if names[number] in added}

    def by_part(rows: pa.Table) -> Addressed:
        return rows, task_of_part[rows["part"].to_numpy()]

    remarker = _Remarker(scan, table, names, new_parts)
    done = collect(
        "marking repeated sentences", regroup(verdicts.map(by_part), tasks, VERDICTS).map(remarker)
    )
    removed = pa.table({"part": pa.array([part.name for part in changes.removed], pa.string())})
    files = [file for remarked in done for file in remarked.files]
    job.snapshot.put(table.with_layer(files + table.write_cells(table.empty(), removed)))
    return {part: rows for remarked in done for part, rows in remarked.flips.items()}


@dataclass
class _Remarker:
    scan: Scan
    table: Table
    names: list[str]
    # The task of each new part, by its number.
    new_parts: dict[int, int]

    def __call__(self, item: tuple[int, pa.Table]) -> _Remarked:
        task, verdicts = item
        parts, rows, is_repeat = (column.to_numpy() for column in verdicts.columns)
        new = {number for number, its_task in self.new_parts.items() if its_task == task}
        numbers = sorted(new | set(np.unique(parts).tolist()))
        stored = remarks_on(self.table, [self.names[number] for number in numbers])
        changed = []
        flips = {}
        for number in numbers:
            name = self.names[number]
            before = self._first_remark(name) if number in new else stored[name]
            in_part = parts == number
            repeats = np.union1d(before.repeats, rows[in_part & is_repeat])
            repeats = np.setdiff1d(repeats, rows[in_part & ~is_repeat])
            flipped = np.setxor1d(before.repeats, repeats)
            if number not in new and not len(flipped):
                continue
            if number not in new:
                flips[name] = flipped
            remark = {"part": name, "repeats": repeats, "capitalising": before.capitalising}
            changed.append(remark | {"repeated_documents": self._repeated_documents(name, repeats)})
        return _Remarked(self.table.write_cells(pa.Table.from_pylist(changed, REMARKS.schema)), flips)

    def _repeated_documents(self, name: str, repeats: np.ndarray) -> int:
        documents = self.scan.parts.documents.read_file(name, ["sentences"])
        owners, counts = np.unique(document_rows(documents)[repeats], return_counts=True)
        return int((counts == documents["sentences"].to_numpy()[owners]).sum())

    def _first_remark(self, name: str) -> Remark:
        parts = self.scan.parts
        owners = document_rows(parts.documents.read_file(name, ["sentences"]))
        sentences = parts.sentences.read_file(name, CAPITAL_COLUMNS, coded=["forms"])
        capitalising = Surroundings(sentences, owners).capitalising_documents()
        return Remark(np.empty(0, np.int32), capitalising.astype(np.int32))
