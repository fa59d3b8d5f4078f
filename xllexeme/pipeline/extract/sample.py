"""Drawing the words' samples anew from the stored sentences, so that a refresh equals a rebuild."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_lengths, run_starts
from xllexeme.common.hashing import mix
from xllexeme.common.schemas import SAMPLES
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.counting import Repeats, count_words, find_repeats, with_part_number
from xllexeme.pipeline.extract.scan import Scan
from xllexeme.pipeline.extract.vocabulary import choose_cells
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, collect, in_batches, regroup
from xllexeme.store.parts import parts_of
from xllexeme.store.tables import DataFile, Table
from xllexeme.store.vectors import vector_keys

# One task later holds these usages' vectors.
_USAGES_IN_FILE = 100_000


class _Lookups(NamedTuple):
    """The lookups are broadcast. Words, periods and parts cross the shuffle as their numbers in these."""

    words: pa.Array
    periods: pa.Array
    parts: pa.Array
    # By word and period, the level that a usage must reach to be a candidate.
    cutoffs: np.ndarray


class _Drawn(NamedTuple):
    """What a task has drawn is a file of usages, and the size, units and digest of each sample in it."""

    file: DataFile
    samples: pa.Table


def draw_samples(job: Job, scan: Scan, left_out: set[str]) -> None:
    """Write the frequencies, usages and samples tables anew."""
    snapshot = job.snapshot
    repeats = find_repeats(job, scan)
    cells = choose_cells(job, scan, count_words(job, scan, repeats), left_out)

    labels = scan.labels()
    words = pc.unique(cells["word"])
    word_numbers = positions_in(cells["word"], words)
    cutoffs = np.full((len(words), len(labels)), sampling.LEVELS, np.int8)
    cutoffs[word_numbers, cells["period"].to_numpy()] = cells["level"]
    parts = pa.array([part.name for part in parts_of(snapshot)])
    lookups = job.spark.broadcast(_Lookups(words, labels, parts, cutoffs))

    # Each file of usages holds a range of words.
    sample_sizes = np.minimum(cells["count"].to_numpy(), job.settings.sample)
    usages_by_word = np.bincount(word_numbers, sample_sizes).astype(np.int64)
    first_words = [batch.start for batch in in_batches(usages_by_word.tolist(), _USAGES_IN_FILE, job.slots)]

    def candidates(repeated: Repeats) -> Addressed:
        rows = scan.candidates(repeated.part, repeated.rows, lookups.value.words, lookups.value.cutoffs)
        files = np.searchsorted(first_words, rows["word"].to_numpy(), "right") - 1
        return with_part_number(rows, repeated.part_number), files

    writer = _UsageWriter(Table(snapshot.folder, "usages"), job.settings.sample, lookups)
    gathered = regroup(repeats.map(candidates), len(first_words)).values()
    written = collect("sampling", gathered.map(writer))
    snapshot.put(writer.table.with_files(drawn.file for drawn in written))
    samples = _samples(cells, labels, pa.concat_tables(drawn.samples for drawn in written))
    table = Table(snapshot.folder, "samples")
    snapshot.put(table.with_files([table.write(samples)]))


def _samples(cells: pa.Table, labels: pa.Array, drawn: pa.Table) -> pa.Table:
    columns = {
        "word": cells["word"],
        "period": labels.take(cells["period"]),
        "count": cells["count"],
        "drawn": drawn["drawn"],
        "units": drawn["units"],
        "digest": drawn["digest"],
        "depth": drawn["drawn"],
        "confirmed": np.zeros(len(cells), bool),
    }
    return pa.table(columns).cast(SAMPLES.schema)


@dataclass
class _UsageWriter:
    table: Table
    sample_size: int
    broadcast_lookups: Any

    def __call__(self, candidates: pa.Table) -> _Drawn:
        """Draw and write the samples of a range of words."""
        lookups = self.broadcast_lookups.value
        usages = sampling.draw(candidates, self.sample_size)
        samples = _describe_samples(usages)
        for name, values in (("word", lookups.words), ("period", lookups.periods), ("part", lookups.parts)):
            usages = usages.drop_columns(name).append_column(name, values.take(usages[name]))
        return _Drawn(self.table.write(usages), samples)


def _describe_samples(usages: pa.Table) -> pa.Table:
    """Return each sample's size, its number of units, and a hash of all that its scores depend on."""
    starts = run_starts(usages["word"], usages["period"])
    sizes = run_lengths(starts, len(usages))
    sample_numbers = np.repeat(np.arange(len(starts)), sizes)
    _, first_of_each_unit = np.unique(mix(usages["unit"].to_numpy(), sample_numbers), return_index=True)
    hashes = vector_keys(usages)
    for name in ("unit", "rank", "passage", "capital"):
        hashes = mix(hashes, usages[name].to_numpy())
    return pa.table(
        {
            "drawn": sizes,
            "units": np.bincount(sample_numbers[first_of_each_unit]),
            "digest": np.add.reduceat(hashes, starts).view(np.int64),
        }
    )
