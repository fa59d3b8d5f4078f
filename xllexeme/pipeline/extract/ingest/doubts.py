"""Signs that a file has lost documents by accident, and not by its owner's hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.columns import positions_in
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles
from xllexeme.pipeline.extract.ingest.ledger import id_here, origin
from xllexeme.pipeline.extract.ingest.reader import Harvest, Rejected
from xllexeme.pipeline.extract.ingest.rejections import rejections_in
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.identity import squeezed
from xllexeme.store.parts import Parts


class Doubts:
    """Doubts say what the rejections suggest about each file that was read again."""

    def __init__(self, job: Job, changed: ChangedFiles, harvest: Harvest) -> None:
        self._changed = changed
        self._harvest = harvest
        self._undelivered = harvest.undelivered_files()
        self._faults = _faults_by_file(harvest.rejections)
        earlier = job.snapshot.table("rejections").read()
        earlier = earlier.filter(positions_in(earlier["source"], list(self._faults)) >= 0)
        self._earlier_faults = _faults_by_file(rejections_in(earlier))

    def is_trusted(self, file: str) -> bool:
        """Say whether only new settings, or a preferred copy of the file, can have lost it a document."""
        if file in self._harvest.copies:
            return True
        return self._changed.is_unchanged(file) and file not in self._undelivered

    def is_rejected(self, stored: pa.Table) -> np.ndarray:
        """Mark the rows of a ledger whose record, or whose whole file or member, is there but is rejected."""
        rejections = self._harvest.rejections
        files = [id_here(source, why.file) for source, why in rejections]
        records = [origin(source, why.record) for source, why in rejections if why.record is not None]
        return (positions_in(stored["id_here"], files) >= 0) | (positions_in(stored["origin"], records) >= 0)

    def cause(self, file: str, any_came_again: bool) -> str | None:
        """Return a reason to doubt that the file's missing documents were deleted on purpose, or None."""
        if not (self._harvest.documents[file] or self._harvest.forgotten[file]):
            return "holds no document that can be read"
        faults = self._faults[file]
        new_faults = faults - self._earlier_faults[file]
        if new_faults or (faults and file in self._changed.held):
            return "can be read only in part"
        if self._changed.stored[file].fed and not any_came_again:
            return "came by --append and has been overwritten"
        return None


def _faults_by_file(rejections: Iterable[Rejected]) -> dict[str, Counter[object]]:
    faults: dict[str, Counter[object]] = defaultdict(Counter)
    for source, why in rejections:
        is_emptied_record = why.kind == "empty" and why.reason.endswith(": has no text")
        if not is_emptied_record and why.kind != HELD_BACK:
            # A deleted row moves the line numbers in the reasons of all later ones.
            fault = why.record or (why.kind, re.sub(r"\d+", "", why.reason))
            faults[source][fault] += 1
    return faults


class _Versions(NamedTuple):
    """Two versions of a document have a number among the pairs, and a row in each of two parts."""

    number: int
    stored_row: int
    read_row: int


def cut_short(job: Job, stored: pa.Table, read: pa.Table) -> np.ndarray:
    """Mark the pairs of ledger rows in which the text just read is a strict prefix of the stored one."""
    parts = Parts(job.snapshot)
    by_parts = defaultdict(list)
    places = ["part", "row"]
    pairs = zip(stored.select(places).to_pylist(), read.select(places).to_pylist(), strict=True)
    for number, (old, new) in enumerate(pairs):
        by_parts[old["part"], new["part"]].append(_Versions(number, old["row"], new["row"]))

    def compare(task: tuple[tuple[str, str], list[_Versions]]) -> list[int]:
        (stored_part, read_part), versions = task
        numbers, stored_rows, read_rows = zip(*versions, strict=True)
        before = map(squeezed, parts.texts(stored_part, stored_rows))
        after = map(squeezed, parts.texts(read_part, read_rows))
        texts = zip(numbers, before, after, strict=True)
        return [number for number, old, new in texts if old != new and old.startswith(new)]

    is_cut = np.zeros(len(stored), bool)
    if by_parts:
        tasks = spread(job.spark, list(by_parts.items()))
        is_cut[collect("comparing texts", tasks.flatMap(compare))] = True
    return is_cut
