"""Which copy of a repeated sentence counts: that of the earliest document in its period."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among, positions_in, run_starts, sort_by
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import WORDINGS
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.remarking import VERDICTS, Flips, write_remarks
from xllexeme.pipeline.extract.sampling.scan import Scan
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, by_range, collect, regroup, spread
from xllexeme.store.data_files import DataFile
from xllexeme.store.tables import Table

_SENTENCES_IN_TASK = 2_000_000
# It stands for the number of a part that is removed.
_GONE = -1
_LOW_BITS = (1 << 32) - 1
_PART_COLUMN = WORDINGS.schema.names.index("part")


class _Settled(NamedTuple):
    """A task has written a file of wordings if it got new ones, and has a verdict on some sentences."""

    files: list[DataFile]
    verdicts: pa.Table


def settle_repeats(job: Job, scan: Scan, changes: PartChanges) -> Flips:
    """Update the wordings and the remarks, and return the older sentences that begin or cease to count."""
    tasks = max(job.slots, changes.sentences // _SENTENCES_IN_TASK)
    wordings = changes.table("wordings")
    changed = pa.array([part.name for part in changes.added + changes.removed], pa.string())
    numbers = positions_in(changed, changes.names).tolist()

    def by_wording(item: tuple[str, int]) -> Addressed:
        rows = _wordings(scan, *item)
        return by_range(rows, rows["wording"].to_numpy(), tasks)

    addressed = spread(job.spark, list(zip(changed.to_pylist(), numbers, strict=True))).map(by_wording)
    # Kept, since both its files and its verdicts are needed.
    settled = regroup(addressed, tasks).values().map(_Settler(wordings, changes.names)).cache()
    files = collect("finding repeated sentences", settled.flatMap(lambda done: done.files))
    job.snapshot.put(wordings.with_layer(files))
    flips = write_remarks(job, scan, changes, settled.map(lambda done: done.verdicts))
    settled.unpersist()
    return flips


def _wordings(scan: Scan, name: str, number: int) -> pa.Table:
    """Return a part's rows of the wordings table, with its number in place of its name."""
    part = scan.load(name, [])
    rows = np.flatnonzero(part.period >= 0)
    owner = part.owner[rows]
    files = part.documents["file"].combine_chunks().dictionary_encode()
    file_keys = np.array([hash_text(file) for file in files.dictionary.to_pylist()])[files.indices]
    # The file decides only between exact copies, so that moving it changes nothing else.
    lots = part.documents["document"].to_numpy() & ~_LOW_BITS | file_keys & _LOW_BITS
    first_years = np.array([period.first for period in scan.periods], np.int32)
    return pa.table(
        {
            "wording": part.sentences["wording"].take(rows),
            "period": first_years[part.period[rows]],
            "first_day": part.documents["first_day"].take(owner),
            "lot": lots[owner],
            "part": np.full(len(rows), number, np.int32),
            "row": rows.astype(np.int32),
        }
    )


@dataclass
class _Settler:
    wordings: Table
    parts: pa.Array

    def __call__(self, rows: pa.Table) -> _Settled:
        """Settle one range of the wordings that have come or gone."""
        is_gone = rows["part"].to_numpy() == _GONE
        new = rows.filter(~is_gone)
        new = new.take(np.argsort(new["wording"].to_numpy()))
        named = new.set_column(_PART_COLUMN, "part", self.parts.take(new["part"]))
        files = [self.wordings.write(named)] if len(new) else []
        return _Settled(files, _verdicts(self._stored(rows), new, gone=rows["wording"].filter(is_gone)))

    def _stored(self, rows: pa.Table) -> pa.Table:
        """Return the copies of these wordings in the parts that stay."""
        if not self.wordings.files:
            return rows[:0]
        stored = self.wordings.lookup(np.unique(rows["wording"]).tolist(), ordered=False)
        numbers = positions_in(stored["part"], self.parts).astype(np.int32)
        return stored.set_column(_PART_COLUMN, "part", [numbers]).filter(numbers >= 0)


def _verdicts(stored: pa.Table, new: pa.Table, gone: pa.ChunkedArray) -> pa.Table:
    """Name the new sentences that are repeats, and the stored ones whose standing may have changed."""
    # Of the stored copies only the first can have counted before, or count now.
    stored = sort_by(stored, *WORDINGS.schema.names)
    stored = stored.take(run_starts(stored["wording"], stored["period"]))
    # Most new wordings are alone, which their sorted order shows at once.
    wordings = new["wording"].to_numpy()
    has_rival = is_among(new["wording"], stored["wording"].combine_chunks())
    has_rival[1:] |= wordings[1:] == wordings[:-1]
    has_rival[:-1] |= wordings[1:] == wordings[:-1]

    rivals = pa.concat_tables([stored, new.filter(has_rival)])
    rivals = rivals.append_column("is_stored", [np.arange(len(rivals)) < len(stored)])
    rivals = sort_by(rivals, *WORDINGS.schema.names)
    is_repeat = np.ones(len(rivals), bool)
    is_repeat[run_starts(rivals["wording"], rivals["period"])] = False
    may_be_promoted = rivals["is_stored"].to_numpy() & is_among(rivals["wording"], gone.combine_chunks())
    verdicts = pa.table([rivals["part"], rivals["row"], is_repeat], schema=VERDICTS)
    return verdicts.filter(is_repeat | may_be_promoted)
