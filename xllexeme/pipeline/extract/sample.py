"""Counting words and drawing their samples, anew from the stored sentences: so a refresh equals a rebuild."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_lengths, run_starts, sort_by
from xllexeme.common.hashing import hash_text, mix
from xllexeme.common.schemas import SAMPLES
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.scan import ALL_WORDS, Scan
from xllexeme.pipeline.extract.vocabulary import choose_cells
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, in_batches, regroup, spread
from xllexeme.store.parts import parts_of
from xllexeme.store.tables import DataFile, Table
from xllexeme.store.vectors import vector_keys

_SENTENCES_IN_TASK = 2_000_000
# One task later holds these usages' vectors.
_USAGES_IN_FILE = 100_000
_ROWS = pa.schema({"row": pa.int32()})


def draw_samples(job: Job, scan: Scan, left_out: set[str]) -> None:
    snapshot, size = job.snapshot, job.settings.sample
    names = [part.name for part in parts_of(snapshot)]
    labels = pa.array([period.label for period in scan.periods])
    tasks = max(job.slots, snapshot.table("sentences").rows // _SENTENCES_IN_TASK)
    repeats = _repeats(job, scan, names, tasks)
    cells = choose_cells(job, scan, _count(job, scan, repeats, tasks, labels), left_out)

    words = pc.unique(cells["word"])
    word, period = positions_in(cells["word"], words), cells["period"].to_numpy()
    cutoffs = np.full((len(words), len(labels)), sampling.LEVELS, np.int8)
    cutoffs[word, period] = cells["level"]
    sizes = np.bincount(word, np.minimum(cells["count"].to_numpy(), size)).astype(np.int64)
    firsts = [batch.start for batch in in_batches(sizes.tolist(), _USAGES_IN_FILE, job.slots)]
    shared = job.spark.broadcast((words, cutoffs, pa.array(names)))

    def candidates(item: tuple[int, str, np.ndarray]) -> Addressed:
        number, name, repeated = item
        rows = scan.candidates(name, repeated, *shared.value[:2])
        rows = rows.append_column("part", [np.full(len(rows), number, np.int32)])
        return rows, np.searchsorted(firsts, rows["word"].to_numpy(), "right") - 1

    writer = _UsageWriter(Table(snapshot.folder, "usages"), size, labels, shared)
    written = collect("sampling", regroup(repeats.map(candidates), len(firsts)).values().map(writer))
    snapshot.put(writer.table.with_files(file for file, _ in written))
    drawn = pa.concat_tables(own for _, own in written)
    columns = {"word": cells["word"], "period": labels.take(period), "count": cells["count"]}
    columns |= {name: drawn[name] for name in drawn.column_names}
    samples = pa.table(columns | {"depth": drawn["drawn"], "confirmed": np.zeros(len(cells), bool)})
    table = Table(snapshot.folder, "samples")
    snapshot.put(table.with_files([table.write(samples.cast(SAMPLES.schema))]))


def _repeats(job: Job, scan: Scan, names: list[str], tasks: int) -> Any:
    """An RDD with an item for each part: its number, its name and the rows of its repeated sentences."""

    def wordings(item: tuple[int, str]) -> Addressed:
        rows = scan.wordings(item[1])
        rows = rows.append_column("part", [np.full(len(rows), item[0], np.int32)])
        return by_hash(rows, rows["wording"].to_numpy(), tasks)

    def later_copies(rows: pa.Table) -> Addressed:
        repeated = sampling.repeats(rows)
        return repeated.select(["row"]), repeated["part"].to_numpy()

    gathered = regroup(spread(job.spark, list(enumerate(names))).map(wordings), tasks).values()
    by_part = regroup(gathered.map(later_copies), len(names), _ROWS)
    return by_part.map(lambda item: (item[0], names[item[0]], item[1]["row"].to_numpy()))


def _count(job: Job, scan: Scan, repeats: Any, tasks: int, labels: pa.Array) -> pa.Table | None:
    """Write the frequencies, and return the cutoffs of the words that are frequent enough in a period."""
    table, size, min_count = (
        Table(job.snapshot.folder, "frequencies"),
        job.settings.sample,
        job.settings.min_count,
    )

    def counts(item: tuple[int, str, np.ndarray]) -> Addressed:
        rows = scan.counts(*item[1:])
        words = pc.unique(rows["word"])
        hashes = np.array([hash_text(word) for word in words.to_pylist()], np.int64)
        return by_hash(rows, hashes[positions_in(rows["word"], words)], tasks)

    def total(rows: pa.Table) -> tuple[DataFile, pa.Table, dict[str, int]]:
        cells = sampling.cutoffs(rows, size)
        named = cells.drop_columns("period").append_column("period", labels.take(cells["period"]))
        is_word = pc.field("word") != ALL_WORDS
        tokens = {row["period"]: row["count"] for row in named.filter(~is_word).to_pylist()}
        return (
            table.write(named.filter(is_word)),
            cells.filter(is_word & (pc.field("count") >= min_count)),
            tokens,
        )

    totals = collect("counting", regroup(repeats.map(counts), tasks).values().map(total))
    job.snapshot.put(table.with_files(file for file, _, _ in totals if file.rows))
    job.snapshot.manifest.tokens = {label: count for _, _, own in totals for label, count in own.items()}
    if not job.snapshot.table("frequencies").rows:
        return None
    return sort_by(pa.concat_tables(cells for _, cells, _ in totals), "word", "period")


@dataclass
class _UsageWriter:
    table: Table
    size: int
    labels: pa.Array
    shared: Any

    def __call__(self, candidates: pa.Table) -> tuple[DataFile, pa.Table]:
        """Draw and write the samples of a range of words. Also gives each sample's size, units and digest."""
        words, _, parts = self.shared.value
        usages = sampling.draw(candidates, self.size)
        starts = run_starts(usages["word"], usages["period"])
        sizes = run_lengths(starts, len(usages))
        cell, unit = np.repeat(np.arange(len(starts)), sizes), usages["unit"].to_numpy()
        distinct = np.unique(mix(unit, cell), return_index=True)[1]
        entries = mix(mix(vector_keys(usages), unit), usages["rank"].to_numpy())
        entries = mix(
            mix(entries, usages["passage"].to_numpy()), usages["capital"].to_numpy().astype(np.int64)
        )
        digest = np.add.reduceat(entries, starts).view(np.int64)
        for name, values in (("word", words), ("period", self.labels), ("part", parts)):
            usages = usages.drop_columns(name).append_column(name, values.take(usages[name]))
        return self.table.write(usages), pa.table(
            {"drawn": sizes, "units": np.bincount(cell[distinct]), "digest": digest}
        )
