"""Signs that a file has lost documents by accident, and not by its owner's hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Rejection
from xllexeme.archive.problems import HELD_BACK, IO_ERROR
from xllexeme.common.columns import positions_in
from xllexeme.pipeline.extract.ingest.changed_files import Changes
from xllexeme.pipeline.extract.ingest.ledger import id_here
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.extract.ingest.rejections import as_rejection
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.identity import squeezed
from xllexeme.store.parts import Parts


class Doubts:
    """Answers, for the files that were read again, what their rejections suggest."""

    def __init__(self, job: Job, changes: Changes, harvest: Harvest) -> None:
        self._changes = changes
        self._harvest = harvest
        self._faults = _faults_by_file(harvest.rejections)
        self._failed = {file for file, why in harvest.rejections if why.kind == IO_ERROR}
        earlier = job.snapshot.table("rejections").read()
        earlier = earlier.filter(positions_in(earlier["source"], list(self._faults)) >= 0).to_pylist()
        self._earlier_faults = _faults_by_file((row["source"], as_rejection(row)) for row in earlier)

    def is_trusted(self, file: str) -> bool:
        """Say whether the file itself is as it was, so that only new settings can have lost a document."""
        return self._changes.is_unchanged(file) and file not in self._failed

    def rejected_whole(self, stored: pa.Table) -> np.ndarray:
        """Mark the rows of a ledger that filled a file, or a member of one, which is now rejected."""
        rejected = [id_here(file, why.file) for file, why in self._harvest.rejections]
        return positions_in(stored["id_here"], rejected) >= 0

    def cause(self, file: str, any_came_again: bool) -> str | None:
        """Return a reason to doubt that the file's missing documents were deleted on purpose, or None."""
        if not (self._harvest.documents[file] or self._harvest.forgotten[file]):
            return "holds no document that can be read"
        faults = self._faults[file]
        if faults - self._earlier_faults[file] or (faults and file in self._changes.held):
            return "can be read only in part"
        if self._changes.stored[file].fed and not any_came_again:
            return "came by --append and has been overwritten"
        return None


def _faults_by_file(rejections: Iterable[tuple[str, Rejection]]) -> dict[str, Counter[object]]:
    faults: dict[str, Counter[object]] = defaultdict(Counter)
    for file, why in rejections:
        is_emptied_record = why.kind == "empty" and why.reason.endswith(": has no text")
        if not is_emptied_record and why.kind != HELD_BACK:
            # A deleted row moves the line numbers in the reasons of all later ones.
            faults[file][why.record or (why.kind, re.sub(r"\d+", "", why.reason))] += 1
    return faults


def cut_short(job: Job, stored: pa.Table, read: pa.Table) -> np.ndarray:
    """Mark the pairs of ledger rows in which the text just read is a strict prefix of the stored one."""
    parts = Parts(job.snapshot)
    by_parts = defaultdict(list)
    sides = (side[name].to_pylist() for side in (stored, read) for name in ("part", "row"))
    for number, (stored_part, stored_row, read_part, read_row) in enumerate(zip(*sides, strict=True)):
        by_parts[stored_part, read_part].append((number, stored_row, read_row))

    def compare(item: tuple[tuple[str, str], list[tuple[int, int, int]]]) -> list[int]:
        (stored_part, read_part), pairs = item
        numbers, stored_rows, read_rows = zip(*pairs, strict=True)
        before = map(squeezed, parts.texts(stored_part, stored_rows))
        after = map(squeezed, parts.texts(read_part, read_rows))
        texts = zip(numbers, before, after, strict=True)
        return [number for number, old, new in texts if old != new and old.startswith(new)]

    is_cut = np.zeros(len(stored), bool)
    if by_parts:
        is_cut[collect("comparing texts", spread(job.spark, list(by_parts.items())).flatMap(compare))] = True
    return is_cut
