"""Counting each word's usages by period, without the later copies of repeated sentences."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, sort_by
from xllexeme.common.hashing import hash_text
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.scan import ALL_WORDS, Scan
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, regroup, spread
from xllexeme.store.parts import parts_of
from xllexeme.store.tables import DataFile, Table

_SENTENCES_IN_TASK = 2_000_000
_ROWS = pa.schema({"row": pa.int32()})


class Repeats(NamedTuple):
    """A part's repeats are the rows of its sentences that have an earlier copy in their period."""

    part_number: int
    part: str
    rows: np.ndarray


class _Totals(NamedTuple):
    """A task's totals are a file of frequencies, its frequent cells, and any periods' running words."""

    file: DataFile
    frequent: pa.Table
    tokens: dict[str, int]


def find_repeats(job: Job, scan: Scan) -> Any:
    """Return an RDD with the `Repeats` of each part."""
    names = [part.name for part in parts_of(job.snapshot)]
    tasks = _tasks(job)

    def by_wording(item: tuple[int, str]) -> Addressed:
        number, name = item
        rows = with_part_number(scan.wordings(name), number)
        return by_hash(rows, rows["wording"].to_numpy(), tasks)

    def later_copies(rows: pa.Table) -> Addressed:
        repeated = sampling.repeats(rows)
        return repeated.select(["row"]), repeated["part"].to_numpy()

    def describe(item: tuple[int, pa.Table]) -> Repeats:
        number, repeated = item
        return Repeats(number, names[number], repeated["row"].to_numpy())

    gathered = regroup(spread(job.spark, list(enumerate(names))).map(by_wording), tasks).values()
    return regroup(gathered.map(later_copies), len(names), _ROWS).map(describe)


def count_words(job: Job, scan: Scan, repeats: Any) -> pa.Table | None:
    """Write the frequencies, and return the cutoffs of the cells that reach --min-count.

    A cell is a word in a period. Return None if no word was found at all.
    """
    table = Table(job.snapshot.folder, "frequencies")
    sample_size = job.settings.sample
    min_count = job.settings.min_count
    labels = scan.labels()
    tasks = _tasks(job)

    def by_word(repeated: Repeats) -> Addressed:
        rows = scan.counts(repeated.part, repeated.rows)
        words = pc.unique(rows["word"])
        hashes = np.array([hash_text(word) for word in words.to_pylist()], np.int64)
        return by_hash(rows, hashes[positions_in(rows["word"], words)], tasks)

    def add_up(rows: pa.Table) -> _Totals:
        cells = sampling.cutoffs(rows, sample_size)
        labelled = cells.drop_columns("period").append_column("period", labels.take(cells["period"]))
        is_word = pc.field("word") != ALL_WORDS
        return _Totals(
            file=table.write(labelled.filter(is_word)),
            frequent=cells.filter(is_word & (pc.field("count") >= min_count)),
            tokens={row["period"]: row["count"] for row in labelled.filter(~is_word).to_pylist()},
        )

    totals = collect("counting", regroup(repeats.map(by_word), tasks).values().map(add_up))
    job.snapshot.put(table.with_files(total.file for total in totals if total.file.rows))
    tokens: dict[str, int] = {}
    for total in totals:
        tokens |= total.tokens
    job.snapshot.manifest.tokens = tokens
    if not job.snapshot.table("frequencies").rows:
        return None
    return sort_by(pa.concat_tables(total.frequent for total in totals), "word", "period")


def with_part_number(rows: pa.Table, number: int) -> pa.Table:
    """Return the rows with a column `part` that holds this number."""
    return rows.append_column("part", [np.full(len(rows), number, np.int32)])


def _tasks(job: Job) -> int:
    return max(job.slots, job.snapshot.table("sentences").rows // _SENTENCES_IN_TASK)
