"""Adding the parts' tallies to the frequencies, the vocabulary and the postings, by ranges of words."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import in_batches, is_among, positions_in, sort_by
from xllexeme.common.schemas import POSTINGS
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.remarking import Flips
from xllexeme.pipeline.extract.sampling.scan import NO_PERIOD, Scan, remarks_on
from xllexeme.pipeline.extract.sampling.tallies import ALL_WORDS, COUNTS, Change, tally
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup, spread
from xllexeme.store.cells import differences
from xllexeme.store.data_files import DataFile
from xllexeme.store.parts import BLOCK_ROWS
from xllexeme.store.tables import Table

_SENTENCES_IN_TASK = 500_000
_SENTENCES_TALLIED_IN_TASK = 100_000
# The ranges of words are read off a block from each of so many parts.
_PARTS_SURVEYED = 32
_TABLES = ("frequencies", "vocabulary", "postings")
_CELL = ["word", "period"]
TOUCHED = pa.schema({"word": pa.string(), "period": pa.string(), "lowest": pa.int64()})


class _Totals(NamedTuple):
    """A task has written some files by table, and gives its TOUCHED cells and any periods' running words."""

    files: dict[str, list[DataFile]]
    touched: pa.Table
    tokens: dict[str, int]


def count_words(job: Job, scan: Scan, changes: PartChanges, flips: Flips, old_remarks: Table) -> pa.Table:
    """Update the three tables and the running words, and return the vocabulary's TOUCHED cells.

    Their `lowest` is the lowest priority of a usage that begins or ceases to count. A first build has none.
    """
    remarks = job.snapshot.table("remarks")
    first_words = _first_words(scan, changes, max(job.slots, changes.sentences // _SENTENCES_IN_TASK))

    def by_word(change: Change) -> Addressed:
        [remark] = remarks_on(old_remarks if change.sign < 0 else remarks, [change.part]).values()
        rows = tally(scan, change, remark)
        return rows, np.searchsorted(first_words, rows["word"].to_numpy(), "right")

    tables = {name: changes.table(name) for name in _TABLES}
    adder = _Adder(tables, scan.labels(), changes.names, job.settings.min_count, changes.is_fresh)
    tallies = spread(job.spark, _tasks(changes, flips, job.slots)).flatMap(lambda task: map(by_word, task))
    totals = collect("counting", regroup(tallies, len(first_words) + 1).values().map(adder))
    for name, table in tables.items():
        job.snapshot.put(table.with_layer(file for total in totals for file in total.files[name]))
    manifest = job.snapshot.manifest
    tokens = Counter({} if changes.is_fresh else manifest.tokens)
    for total in totals:
        tokens.update(total.tokens)
    manifest.tokens = {period: tokens[period] for period in manifest.periods}
    return pa.concat_tables([TOUCHED.empty_table(), *(total.touched for total in totals)])


def _tasks(changes: PartChanges, flips: Flips, slots: int) -> list[list[Change]]:
    numbers = {name: number for number, name in enumerate(changes.names.to_pylist())}
    work = [Change(part.name, numbers[part.name], 1) for part in changes.added]
    work += [Change(part.name, -1, -1) for part in changes.removed]
    work += [Change(part, numbers[part], 0, rows) for part, rows in flips.items()]
    sizes = [part.sentences.rows for part in changes.added + changes.removed] + [BLOCK_ROWS] * len(flips)
    return [work[batch] for batch in in_batches(sizes, _SENTENCES_TALLIED_IN_TASK, slots)]


def _first_words(scan: Scan, changes: PartChanges, tasks: int) -> np.ndarray:
    """Return the words at which the ranges after the first begin, so that each has as many postings."""
    if scan.listed:
        words = [entry.name for entry in scan.listed]
    else:
        parts = changes.added + changes.removed
        words = []
        for part in parts[:: len(parts) // _PARTS_SURVEYED + 1]:
            rows = np.arange(min(part.sentences.rows, BLOCK_ROWS))
            block = scan.parts.sentences.take(part.name, rows, ["words"])
            words += pc.list_flatten(block["words"]).unique().to_pylist()
    words.sort()
    firsts = {words[len(words) * task // tasks] for task in range(1, tasks)} if words else set()
    return np.array(sorted(firsts), object)


@dataclass
class _Adder:
    tables: dict[str, Table]
    labels: pa.Array
    parts: pa.Array
    min_count: int
    is_fresh: bool

    def __call__(self, tallies: pa.Table) -> _Totals:
        """Add up one range of words."""
        periods = tallies["period"].to_numpy()
        labels = self.labels.take(pa.array(periods, mask=periods == NO_PERIOD))
        tallies = tallies.drop_columns("period").append_column("period", labels)
        deltas = _summed(tallies.filter(labels.is_valid()), lowest="min")
        is_total = pc.equal(deltas["word"], ALL_WORDS).to_numpy()
        tokens = {row["period"]: row["count"] for row in deltas.filter(is_total).to_pylist()}
        deltas = deltas.filter(~is_total)

        frequencies, vocabulary, _ = (self.tables[name] for name in _TABLES)
        words = deltas["word"].unique().to_pylist() if frequencies.files else []
        before = frequencies.lookup(words, [*_CELL, *COUNTS], ordered=False)
        after = _summed(pa.concat_tables([before, deltas.drop_columns("lowest")]))
        after = after.filter(after["occurrences"].to_numpy() > 0)
        frequent = self._of_frequent_words(after)
        files = {
            "frequencies": frequencies.write_cells(*differences(before, after, frequencies.layout)),
            "vocabulary": vocabulary.write_cells(
                *differences(self._of_frequent_words(before), frequent, vocabulary.layout)
            ),
            "postings": self._write_postings(tallies),
        }
        if self.is_fresh:
            return _Totals(files, TOUCHED.empty_table(), tokens)
        touched = deltas.filter(is_among(deltas["word"], frequent["word"])).select(TOUCHED.names)
        return _Totals(files, touched, tokens)

    def _of_frequent_words(self, cells: pa.Table) -> pa.Table:
        frequent = cells["word"].filter(cells["count"].to_numpy() >= self.min_count)
        return cells.filter(positions_in(cells["word"], frequent) >= 0)

    def _write_postings(self, tallies: pa.Table) -> list[DataFile]:
        rows = sort_by(
            tallies.select(POSTINGS.schema.names).filter(tallies["part"].is_valid()), "word", "part"
        )
        rows = rows.drop_columns("part").append_column("part", self.parts.take(rows["part"]))
        return [self.tables["postings"].write(rows)] if len(rows) else []


def _summed(rows: pa.Table, **others: str) -> pa.Table:
    """Add up the counts by cell. `others` names more columns, each with the way to combine it."""
    combined = dict.fromkeys(COUNTS, "sum") | others
    summed = rows.group_by(_CELL, use_threads=False).aggregate(list(combined.items()))
    renamed = summed.rename_columns({f"{name}_{how}": name for name, how in combined.items()})
    return renamed.select([*_CELL, *combined])
